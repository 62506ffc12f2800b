/* Filters ▸ Tally ▸ Lens Blur: blurs by depth, or around a subject. */
#include "common/i18n.h"
#include "plugins/support/plug-in.h"

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_lens_blur_filter,
      .menu_label = N_("Lens _Blur..."),
      .place = tally_place_picture,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
