/* A caller's arrays, checked and put in the backend's terms. */
#pragma once

#include "common/engine/engine.h"
#include "include/tally.h"

typedef struct {
  TallyArray given;
  TallyImageInfo info; /* without its tone */
  TallyLayout layout;
  gboolean on_gpu;
  const char *first_byte, *last_byte;
} TallyCheckedArray;

gboolean tally_check_location(TallyLocation location, int gpu, GError **error);

/* Fails unless it has pixels, and lies inside an image of this size. */
gboolean tally_check_region(const TallyRegion *region, int64_t width, int64_t height,
                            TallyRect *rect, GError **error);

/* Errors begin with `name`. */
gboolean tally_check_array(TallyEngine *engine, const TallyArray *array, const char *name,
                           TallyCheckedArray *checked, GError **error);

gboolean tally_check_no_slices(const TallyCheckedArray *array, const char *name, GError **error);

/* For one that is to be written: no two of its samples share memory. */
gboolean tally_check_writable(const TallyCheckedArray *array, const char *name, GError **error);

/* Whether the memory from the first sample to the last of one meets that of the other. */
gboolean tally_arrays_overlap(const TallyCheckedArray *a, const TallyCheckedArray *b);

/* It borrows the samples. A table becomes a tone, which is added to `tones`. */
TallySource *tally_array_source_new(const TallyCheckedArray *array, GPtrArray *tones,
                                    GError **error);
