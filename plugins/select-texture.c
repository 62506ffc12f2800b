/* Select ▸ Select by Texture: a selection, a channel or a layer mask, from examples. */
#include "common/select/select-texture.h"

#include "common/base/i18n.h"
#include "common/select/params.h"
#include "plugins/gimp/plug-in.h"

static const char *advise(const TallyOptions *options,
                          TallyCircumstances circumstances G_GNUC_UNUSED) {
  const TallyMaskUse use = tally_options_int(options, &tally_param_mask_use);
  const gboolean combines =
      use == TALLY_MASK_ADDS || use == TALLY_MASK_SUBTRACTS || use == TALLY_MASK_INTERSECTS;
  if (!tally_has_sample(options))
    return _("To begin, paint a stroke over the texture that you want.");
  if (combines && g_str_equal(tally_options_text(options, &tally_param_sample), TALLY_SELECTION))
    return _("The selection is also the sample. Set Sample to None to go by your strokes alone.");
  return _(
      "What is tinted is left out. Paint over what is wrong; the right button swaps the brush.");
}

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_select_texture_filter,
      .guide = "select-texture.md",
      .menu_label = N_("Select by Text_ure..."),
      .advise = advise,
      .brushed = &tally_param_brush_strokes,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
