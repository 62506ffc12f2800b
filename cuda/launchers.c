#include "cuda/launchers.h"

const TallyLauncher *const tally_launchers[] = {&tally_texture_launcher, &tally_pairs_launcher,
                                                &tally_hough_launcher,   &tally_scatter_launcher,
                                                &tally_warp_launcher,    NULL};

gboolean tally_cuda_has_kernels(void) {
  return tally_launchers[0]->image[0] != 0;
}
