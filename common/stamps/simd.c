#include "common/engine/simd.h"

#include "common/stamps/circle-simd.h"
#include "common/stamps/convolution-simd.h"
#include "common/stamps/loops.h"
#include "common/stamps/scatter-simd.h"

const TallyStampLoops TALLY_THESE_LOOPS(tally_stamps_baseline, tally_stamps_avx2) = {
    .trace_circle = trace_circle,
    .scatter_block = scatter_block,
    .sum_along_row = sum_along_row,
    .convolve_band = convolve_band,
};
