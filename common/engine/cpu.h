/* Picks the inner loops that were compiled for this processor's instruction set. */
#pragma once

#include "common/base/parallel.h"

typedef struct {
  const char *name;
  TallyTask texture_block; /* of a TallyTextureWork */
  TallyTask smooth_band, measure_band, thin_band, select_band,
      vote_angles;                                               /* of a TallyHoughWork */
  TallyTask read_blurs, snap_blurs, list_sources, scatter_block; /* of a TallyScatterWork */
  TallyTask gather_block;                                        /* of a TallyGatherWork */
} TallySimd;

/* The best set, or the one that the TALLY_SIMD environment variable names if the processor has it.
 */
const TallySimd *tally_simd(void);

/* The sets that this processor can run, plainest first. Ends with NULL. */
const TallySimd *const *tally_simd_available(void);
