#include "common/engine/simd.h"

#include "common/resample/rows-simd.h"

const TallyResampleLoops TALLY_THESE_LOOPS(tally_resample_baseline, tally_resample_avx2) = {
    .resample_block = resample_block,
};
