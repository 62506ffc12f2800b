/* Filters ▸ Tally ▸ Warp: moves pixels by depth or flow. */
#include "common/warp/warp.h"
#include "common/base/i18n.h"
#include "common/warp/params.h"
#include "plugins/gimp/plug-in.h"

static gboolean shrink(TallyOptions *options, int factor) {
  tally_shrink_option(options, &tally_param_shift, factor);
  tally_shrink_option(options, &tally_param_focus_at, factor);
  return TRUE;
}

static gboolean widens(const TallyOptions *options) {
  return tally_options_int(options, &tally_param_stereo) == TALLY_STEREO_SIDE_BY_SIDE;
}

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_warp_filter,
      .guide = "splat.md",
      .menu_label = N_("_Warp..."),
      .live = {.operation = "tally:warp", .grey_map = &tally_param_depth},
      .place = tally_place_picture,
      .widens = widens,
      .shrink = shrink,
      .clicked = &tally_param_focus_at,
      .clicked_map = &tally_param_depth,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
