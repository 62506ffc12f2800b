#include "plugins/gegl/failure.h"

/* GIMP listens to GEGL's domain, and to no module's own. */
void tally_tell_user(const char *message) {
  g_log("GEGL", G_LOG_LEVEL_MESSAGE, "Tally: %s", message);
}
