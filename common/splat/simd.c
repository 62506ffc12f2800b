#include "common/engine/simd.h"

#include "common/splat/convolution-simd.h"
#include "common/splat/direct-simd.h"
#include "common/splat/gaussian-simd.h"
#include "common/splat/scatter-simd.h"

const TallySplatLoops TALLY_THESE_LOOPS(tally_splat_baseline, tally_splat_avx2) = {
    .steps = {list_sources, expose_column, develop_block},
    .convolution_steps = {emit_convolved_row, develop_convolved_row},
    .convolve_directly = convolve_directly,
    .sum_gaussian_row = sum_gaussian_row,
    .sum_gaussian_columns = sum_gaussian_columns,
};
