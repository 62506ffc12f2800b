#include "cuda/light/launch.h"

const TallyLauncher tally_light_launchers[] = {{"extremes", .launch = tally_launch_extremes},
                                               {"float-map", .read = tally_read_float_map},
                                               {0}};
