// The kernels that stamp and convolve, which no filter changes.
#include "cuda/stamps/convolving.cuh"
#include "cuda/stamps/scattering.cuh"

TALLY_KERNEL(TALLY_CONVOLVING_THREADS) convolve(TALLY_ARGUMENTS(TallyConvolvingArguments) args) {
  sum_under_taps<false>(args);
}

TALLY_KERNEL(TALLY_CONVOLVING_THREADS)
convolve_mirrored(TALLY_ARGUMENTS(TallyConvolvingArguments) args) {
  sum_under_taps<true>(args);
}

TALLY_KERNEL(TALLY_CLEARING_THREADS) clear_pages(TALLY_ARGUMENTS(TallyStampArguments) args) {
  hand_out_pages(args);
}

// The bound leaves registers for a second block, which works while the first waits at a barrier.
#define STAMP_KERNEL(name, channels, clips)                                                        \
  TALLY_KERNEL(2 * TALLY_PATCH_THREADS) name(TALLY_ARGUMENTS(TallyStampArguments) args) {          \
    stamp_round<channels, clips>(args);                                                            \
  }

// Even unused, clipping would slow a lens by 3%. Only a lens has five channels.
STAMP_KERNEL(stamp_1, 1, false)
STAMP_KERNEL(stamp_2, 2, false)
STAMP_KERNEL(stamp_3, 3, false)
STAMP_KERNEL(stamp_4, 4, false)
STAMP_KERNEL(stamp_5, 5, false)
STAMP_KERNEL(stamp_clipped_1, 1, true)
STAMP_KERNEL(stamp_clipped_2, 2, true)
STAMP_KERNEL(stamp_clipped_3, 3, true)
STAMP_KERNEL(stamp_clipped_4, 4, true)
