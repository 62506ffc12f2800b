#include "cuda/launchers.h"

extern const TallyLauncher tally_image_launchers[], tally_texture_launchers[],
    tally_lines_launchers[], tally_splat_launchers[];

const TallyLauncher *const tally_launchers[] = {tally_image_launchers, tally_texture_launchers,
                                                tally_lines_launchers, tally_splat_launchers, NULL};
