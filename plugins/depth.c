/* Filters ▸ Tally ▸ Make Depth Map: a layer that Lens Blur and Warp can use. */
#include "common/depth/depth.h"

#include "common/base/i18n.h"
#include "common/depth/params.h"
#include "common/light/params.h"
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

static const char *advise(const TallyOptions *options, TallyCircumstances circumstances) {
  if (circumstances.is_limited)
    return _("Only the selection gets a map. To fit it to the edges, choose it as the Subject.");
  if (tally_options_is_default(options, &tally_param_rough_subject) &&
      tally_options_is_default(options, &tally_param_strokes) && !tally_has_depth(options))
    return _("To begin, select the subject roughly, or paint strokes on a transparent layer.");
  return _("The result goes under this layer. Choose it next in Lens Blur.");
}

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_depth_filter,
      .guide = "lens-blur.md",
      .menu_label = N_("Make _Depth Map..."),
      .place = place,
      .shrink = shrink,
      .advise = advise,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
