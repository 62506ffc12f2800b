/* Compiled once for each instruction set; common/engine/cpu.c chooses among the results. */
#ifdef TALLY_FOR_AVX2
#define TALLY_LANES 4
#else
#define TALLY_LANES 2
#endif

#include "common/engine/cpu.h"
#include "common/lines/hough-simd.h"
#include "common/splat/gather-simd.h"
#include "common/splat/scatter-simd.h"
#include "common/texture/windows-simd.h"

#ifdef TALLY_FOR_AVX2
const TallySimd tally_simd_avx2 = {
    .name = "avx2",
#else
const TallySimd tally_simd_baseline = {
    .name = "baseline",
#endif
    .texture_block = texture_block,
    .smooth_band = smooth_band,
    .measure_band = measure_band,
    .thin_band = thin_band,
    .select_band = select_band,
    .vote_angles = vote_angles,
    .read_blurs = read_blurs,
    .snap_blurs = snap_blurs,
    .list_sources = list_sources,
    .scatter_block = scatter_block,
    .gather_block = gather_block,
};
