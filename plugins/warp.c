/* Filters ▸ Tally ▸ Warp: moves pixels by depth or flow. */
#include "common/i18n.h"
#include "plugins/support/plug-in.h"

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_warp_filter,
      .menu_label = N_("_Warp..."),
      .place = tally_place_picture,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
