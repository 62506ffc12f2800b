#include "cuda/warp/launch.h"

const TallyLauncher tally_warp_launchers[] = {{"warp", .launch = tally_launch_warp}, {0}};
