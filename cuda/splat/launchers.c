#include "cuda/lens/launch.h"
#include "cuda/light/launch.h"
#include "cuda/splat/launch.h"
#include "cuda/warp/launch.h"

const TallyLauncher tally_splat_launchers[] = {
    {"extremes", .launch = tally_launch_extremes}, {"float-map", .read = tally_read_float_map},
    {"splat", .launch = tally_launch_splat},       {"lens", .launch = tally_launch_lens},
    {"warp", .launch = tally_launch_warp},         {0}};
