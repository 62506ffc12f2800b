/* Filters ▸ Tally ▸ Splat: stamps a shape at every pixel. */
#include "common/i18n.h"
#include "plugins/support/plug-in.h"

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_splat_filter,
      .menu_label = N_("_Splat..."),
      .place = tally_place_picture,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
