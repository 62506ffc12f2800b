/* Comes first in each subject's simd.c, which is compiled once for each instruction set. */
#pragma once

#ifdef TALLY_FOR_AVX2
#define TALLY_LANES 4
#define TALLY_THESE_LOOPS(baseline, avx2) avx2
#else
#define TALLY_LANES 2
#define TALLY_THESE_LOOPS(baseline, avx2) baseline
#endif
