/* Saves a splat preset under each name given, as the dialog's + does. */
#include "common/options/presets.h"
#include "common/splat/splat.h"

int main(int argc, char **argv) {
  g_autoptr(TallyOptions) options = tally_options_new(&tally_splat_filter, TALLY_IN_GIMP);
  g_autoptr(GError) error = NULL;
  for (int i = 1; i < argc && !error; i++)
    tally_preset_store(&tally_splat_filter, argv[i], options, &error);
  if (error)
    g_printerr("%s\n", error->message);
  return error != NULL;
}
