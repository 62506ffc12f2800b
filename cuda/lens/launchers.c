#include "cuda/lens/launch.h"

const TallyLauncher tally_lens_launchers[] = {{"lens", .launch = tally_launch_lens}, {0}};
