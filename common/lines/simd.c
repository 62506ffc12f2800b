#include "common/engine/simd.h"

#include "common/lines/hough-simd.h"

const TallyLinesLoops TALLY_THESE_LOOPS(tally_lines_baseline, tally_lines_avx2) = {
    .smooth_band = smooth_band,
    .measure_band = measure_band,
    .thin_band = thin_band,
    .select_band = select_band,
    .vote_angles = vote_angles,
};
