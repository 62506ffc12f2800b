#include "plugins/gegl/samples.h"

#include "common/base/i18n.h"
#include "plugins/gegl/failure.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Or a large picture's first use is mostly page faults. */
static void prefer_huge_pages(char *memory G_GNUC_UNUSED, size_t size G_GNUC_UNUSED) {
#ifdef MADV_HUGEPAGE
  const size_t page = (size_t)2 << 20, skipped = -(uintptr_t)memory % page;
  if (memory && size >= skipped + page)
    madvise(memory + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

gboolean tally_allocate_samples(TallyArray *array, GError **error) {
  array->data = g_try_malloc0_n(array->rows, array->row_stride);
  prefer_huge_pages(array->data, (size_t)(array->rows * array->row_stride));
  if (!array->data)
    g_set_error_literal(error, TALLY_LIVE_ERROR, TALLY_NO_MEMORY,
                        _("The machine is out of memory"));
  return array->data != NULL;
}
