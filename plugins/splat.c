/* Filters ▸ Tally ▸ Stars and Glow: stamps a shape at every pixel. */
#include "common/splat/splat.h"
#include "common/base/i18n.h"
#include "common/options/presets.h"
#include "common/splat/params.h"
#include "plugins/gimp/plug-in.h"

#include <math.h>

/* The stars that the dialog opens on, against the longer side of a picture that is not tiny. */
#define RAY_SHARE 0.06
#define LIGHT_SHARE 0.022
enum { LEAST_SIDE = 500 };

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

/* Bolder than the preset, so that most photographs show at once what the filter is for. */
static void suggest(TallyOptions *options, const TallyImageInfo *image) {
  const int side = MAX(LEAST_SIDE, MAX(image->width, image->height));
  tally_options_parse(options, "shape=star points=4 rotation=30 threshold=0.75 gain=50 blend=add",
                      NULL);
  tally_set_as_shown(options, &tally_param_stamp_radius, round(RAY_SHARE * side));
  tally_set_as_shown(options, &tally_param_light_size, round(LIGHT_SHARE * side));
}

static const char *advise(const TallyOptions *options,
                          TallyCircumstances circumstances G_GNUC_UNUSED) {
  return tally_options_is_default(options, &tally_param_light_threshold)
             ? _("Every pixel is spread, which blurs. For stars or a glow, choose a Preset.")
             : _("Only lights shine. To find more, lower Threshold or raise Light size.");
}

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_splat_filter,
      .live = {.operation = "tally:splat",
               .plug_in_label = N_("Stars and _Glow with Maps..."),
               .grey_map = &tally_param_size_map},
      .guide = "lens-blur.md",
      .menu_label = N_("Stars and _Glow..."),
      .place = tally_place_picture,
      .adds_light = adds_light,
      .shrink = shrink,
      .light_threshold = &tally_param_light_threshold,
      .suggest = suggest,
      .advise = advise,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
