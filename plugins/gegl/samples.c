#include "plugins/gegl/samples.h"

#include "common/base/i18n.h"
#include "common/base/system.h"
#include "plugins/gegl/failure.h"

gboolean tally_allocate_samples(TallyArray *array, GError **error) {
  array->data = g_try_malloc0_n(array->rows, array->row_stride);
  tally_with_huge_pages(array->data, (size_t)(array->rows * array->row_stride));
  if (!array->data)
    g_set_error_literal(error, TALLY_LIVE_ERROR, TALLY_NO_MEMORY,
                        _("The machine is out of memory"));
  return array->data != NULL;
}
