#include "plugins/gegl/failure.h"

#include "common/base/i18n.h"

gboolean tally_allocate_samples(TallyArray *array, GError **error) {
  array->data = g_try_malloc0_n(array->rows, array->row_stride);
  if (!array->data)
    g_set_error_literal(error, TALLY_LIVE_ERROR, TALLY_NO_MEMORY,
                        _("The machine is out of memory"));
  return array->data != NULL;
}

/* GIMP listens to GEGL's domain, and to no module's own. */
void tally_tell_user(const char *message) {
  g_log("GEGL", G_LOG_LEVEL_MESSAGE, "Tally: %s", message);
}
