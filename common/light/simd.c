#include "common/engine/simd.h"

#include "common/light/rows-simd.h"
#include "common/light/small-lights-simd.h"

const TallyLightLoops TALLY_THESE_LOOPS(tally_light_baseline, tally_light_avx2) = {
    .decode_row = decode_row,
    .encode_row = encode_row,
    .mark_bright_row = mark_bright_row,
    .count_down_strip = count_down_strip,
    .count_along_row = count_along_row,
};
