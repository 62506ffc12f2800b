#include "common/engine/simd.h"

#include "common/texture/windows-simd.h"

const TallyTextureLoops TALLY_THESE_LOOPS(tally_texture_baseline, tally_texture_avx2) = {
    .texture_block = texture_block,
};
