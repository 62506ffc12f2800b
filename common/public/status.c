#include "common/public/status.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

/* No struct will grow to this, so a size past it was never set. */
enum { LARGEST_STRUCT = 4096 };

static GPrivate last_message = G_PRIVATE_INIT(g_free);

const char *tally_error_message(void) {
  const char *message = g_private_get(&last_message);
  return message ? message : "";
}

TallyStatus tally_status_of(const GError *error) {
  static const TallyStatus statuses[] = {
      [TALLY_ERROR_OPTION] = TALLY_BAD_OPTION,   [TALLY_ERROR_INPUT] = TALLY_BAD_INPUT,
      [TALLY_ERROR_OUTPUT] = TALLY_BAD_INPUT,    [TALLY_ERROR_LIMIT] = TALLY_TOO_LARGE,
      [TALLY_ERROR_NO_DEVICE] = TALLY_NO_GPU,    [TALLY_ERROR_DEVICE] = TALLY_GPU_FAILED,
      [TALLY_ERROR_CANCELLED] = TALLY_CANCELLED, [TALLY_ERROR_DEVICE_FULL] = TALLY_NO_MEMORY,
      [TALLY_ERROR_MEMORY] = TALLY_NO_MEMORY};
  if (!error)
    return TALLY_OK;
  g_private_replace(&last_message, g_strdup(error->message));
  return error->domain == TALLY_ERROR ? statuses[error->code] : TALLY_BAD_INPUT;
}

gboolean tally_require(const void *pointer, const char *name, GError **error) {
  return pointer || tally_fail(error, TALLY_ERROR_INPUT, _("The argument “%s” is NULL"), name);
}

gboolean tally_read_struct(void *own, size_t own_size, const void *given, size_t first_size,
                           GError **error) {
  const size_t size = *(const size_t *)given;
  if (size < first_size || size > LARGEST_STRUCT)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("A struct's size is given as %zu. Set it to the struct's sizeof"), size);
  for (size_t i = own_size; i < size; i++)
    if (((const char *)given)[i] != 0)
      return tally_fail(error, TALLY_ERROR_INPUT, _("A struct has settings from a newer Tally"));
  memset(own, 0, own_size);
  memcpy(own, given, MIN(size, own_size));
  return TRUE;
}
