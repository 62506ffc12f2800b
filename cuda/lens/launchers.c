#include "cuda/lens/launch.h"

const TallyLauncher tally_lens_launchers[] = {{"lens", .launch = tally_launch_lens},
                                              {"sharpness", .launch = tally_launch_sharpness},
                                              {"footing", .launch = tally_launch_footing},
                                              {"noise", .launch = tally_launch_noise},
                                              {0}};
