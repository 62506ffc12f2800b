#include "common/engine/simd.h"

#include "common/lines/hough-simd.h"

const TallyLinesLoops TALLY_THESE_LOOPS(tally_lines_baseline, tally_lines_avx2) = {
    .vote_angles = vote_angles,
};
