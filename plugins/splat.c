/* Filters ▸ Tally ▸ Splat: stamps a shape at every pixel. */
#include "common/splat/splat.h"
#include "common/base/i18n.h"
#include "common/splat/params.h"
#include "plugins/gimp/plug-in.h"

static gboolean shrink(TallyOptions *options, int factor) {
  /* Weights and kernels have a size of their own, and a stamp that is not normalized a sum. */
  if (!tally_param_shape.applies(options) || !tally_options_int(options, &tally_param_normalize))
    return FALSE;
  tally_shrink_option(options, &tally_param_stamp_radius, factor);
  tally_shrink_option(options, &tally_param_light_size, factor);
  return TRUE;
}

static gboolean adds_light(const TallyOptions *options) {
  return tally_options_int(options, &tally_param_blend) == TALLY_BLEND_LIGHT;
}

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_splat_filter,
      .menu_label = N_("_Splat..."),
      .live = {.operation = "tally:splat",
               .plug_in_label = N_("Stars and _Glow with Maps..."),
               .grey_map = &tally_param_size_map},
      .place = tally_place_picture,
      .adds_light = adds_light,
      .shrink = shrink,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
