#include "cuda/edges/launch.h"

const TallyLauncher tally_edges_launchers[] = {{"luma-range", .launch = tally_launch_luma_range},
                                               {"levelled", .read = tally_read_levelled},
                                               {"levelled-mask", .read = tally_read_levelled_mask},
                                               {0}};
