#include "cuda/launchers.h"

extern const TallyLauncher tally_image_launchers[];
extern const TallyLauncher tally_texture_launchers[];
extern const TallyLauncher tally_edges_launchers[];
extern const TallyLauncher tally_lines_launchers[];
extern const TallyLauncher tally_light_launchers[];
extern const TallyLauncher tally_splat_launchers[];
extern const TallyLauncher tally_lens_launchers[];
extern const TallyLauncher tally_warp_launchers[];
extern const TallyLauncher tally_depth_launchers[];
extern const TallyLauncher tally_select_launchers[];
extern const TallyLauncher tally_resample_launchers[];
extern const TallyLauncher tally_straighten_launchers[];

const TallyLauncher *const tally_launchers[] = {
    tally_image_launchers,
    tally_texture_launchers,
    tally_edges_launchers,
    tally_lines_launchers,
    tally_light_launchers,
    tally_splat_launchers,
    tally_lens_launchers,
    tally_warp_launchers,
    tally_depth_launchers,
    tally_resample_launchers,
    tally_straighten_launchers,
    tally_select_launchers,
    NULL,
};
