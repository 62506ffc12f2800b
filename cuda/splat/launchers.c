#include "cuda/splat/launch.h"

const TallyLauncher tally_splat_launchers[] = {{"splat", .launch = tally_launch_splat}, {0}};
