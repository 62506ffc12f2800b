#include "cuda/texture/stages.h"

const TallyLauncher tally_texture_launchers[] = {
    {"texture", .launch = tally_launch_windows},
    {"centres", .launch = tally_launch_centres},
    {"pairs", .launch = tally_launch_pairs},
    {"digits", .launch = tally_launch_digits},
    {"labels", .launch = tally_launch_census},
    {"regions", .read = tally_launch_regions},
    {0},
};
