/* Filters ▸ Tally ▸ Make Depth Map: a layer that Lens Blur and Warp can use. */
#include "common/depth/depth.h"

#include "common/base/i18n.h"
#include "common/depth/params.h"
#include "plugins/gimp/plug-in.h"

static gboolean shrink(TallyOptions *options, int factor) {
  if (!tally_options_is_auto(options, &tally_param_edge_reach))
    tally_shrink_option(options, &tally_param_edge_reach, factor);
  return TRUE;
}

static void place(const TallyResults *results, gboolean deep G_GNUC_UNUSED,
                  TallyPlacement *placement) {
  const TallyImageInfo *image = &results->job->source->info;
  placement->aligned = TRUE;
  tally_placement_add(
      placement, g_strdup(_("Depth map")),
      tally_picture_layer_new(results->rasters->pdata[0], image->width, image->height));
}

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_depth_filter,
      .menu_label = N_("Make _Depth Map..."),
      .place = place,
      .shrink = shrink,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
