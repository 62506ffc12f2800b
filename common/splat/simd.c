#include "common/engine/simd.h"

#include "common/splat/gather-simd.h"
#include "common/stamps/scatter-simd.h"

const TallySplatLoops TALLY_THESE_LOOPS(tally_splat_baseline, tally_splat_avx2) = {
    .read_blurs = read_blurs,
    .snap_blurs = snap_blurs,
    .list_sources = list_sources,
    .scatter_block = scatter_block,
    .gather_block = gather_block,
};
