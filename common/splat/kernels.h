/* The kernel that `splat` stamps, from whichever option gives it. */
#pragma once

#include "common/engine/job.h"
#include "common/stamps/table.h"

/* Fills one kernel, or three of one reach for a colour picture, and returns how many; 0 on failure.
 */
int tally_read_kernels(const TallyJob *job, TallyKernel kernels[3], GError **error);

/* Scaled about its centre and turned counter-clockwise, with the same sum. */
TallyKernel tally_transform_kernel(const TallyKernel *kernel, double scale, double degrees,
                                   int reach);
