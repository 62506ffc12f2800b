#include "common/engine/simd.h"

#include "common/edges/edges-simd.h"

const TallyEdgeLoops TALLY_THESE_LOOPS(tally_edges_baseline, tally_edges_avx2) = {
    .smooth_band = smooth_band,
    .measure_band = measure_band,
    .thin_band = thin_band,
    .select_band = select_band,
};
