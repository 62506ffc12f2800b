/* The pictures and maps that workloads are timed on. */
#pragma once

#include "common/engine/job.h"

/* An 8-bit binary PPM. It ends the program if the file is none. */
TallySource *bench_read_photograph(const char *file);

/* The photograph's top left, mirrored where it is too small. Grey is its green, and alpha fades
 * towards the corners. */
TallySource *bench_fit_photograph(const TallySource *photograph, const TallyImageInfo *info);

/* A TallyMapOpener whose context is the source. "ramp", "disc" and "small-disc" are floats, and
 * "scene" is 16 bits: a near subject on ground that recedes. */
TallySource *bench_open_map(void *source, const TallyParam *param, const char *name,
                            GError **error);
