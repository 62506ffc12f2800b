#include "common/base/error.h"

#include "common/base/text.h"

GQuark tally_error_quark(void) {
  return g_quark_from_static_string("tally-error");
}

void tally_set_error(GError **error, TallyErrorCode code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  /* File names quoted in a message may be in any encoding. */
  g_autofree char *text = tally_valid_text(message);
  g_set_error_literal(error, TALLY_ERROR, (int)code, text);
}

gboolean tally_error_is_full_gpu(const GError *error) {
  return g_error_matches(error, TALLY_ERROR, TALLY_ERROR_DEVICE_FULL);
}

gboolean tally_error_is_gpu_failure(const GError *error) {
  return g_error_matches(error, TALLY_ERROR, TALLY_ERROR_DEVICE) || tally_error_is_full_gpu(error);
}
