#include "common/base/memory.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/system.h"

#include <math.h>

static void *checked(void *memory, size_t size, GError **error) {
  if (!memory)
    tally_out_of_memory(error);
  return tally_with_huge_pages(memory, size);
}

void *tally_allocate(size_t count, size_t size, GError **error) {
  return checked(g_try_malloc_n(MAX(count, 1), size), count * size, error);
}

void *tally_allocate_zeros(size_t count, size_t size, GError **error) {
  return checked(g_try_malloc0_n(MAX(count, 1), size), count * size, error);
}

gboolean tally_out_of_memory(GError **error) {
  return tally_fail(error, TALLY_ERROR_MEMORY,
                    _("The machine is out of memory. Lower the memory option"));
}

gboolean tally_check_memory(double needed, size_t budget, GError **error) {
  const double megabyte = 1024 * 1024;
  return needed <= (double)budget ||
         tally_fail(error, TALLY_ERROR_MEMORY,
                    _("This needs %.0f MB of memory, and the memory option allows %.0f MB"),
                    ceil(needed / megabyte), floor((double)budget / megabyte));
}

gboolean tally_try_memory(size_t size, GError **error) {
  g_autofree void *trial = g_try_malloc(MAX(size, 1));
  return trial || tally_out_of_memory(error);
}

gboolean tally_list_add(TallyList *list, const void *items, size_t count) {
  if (!list->failed && list->count + count > list->capacity) {
    const size_t capacity = MAX(2 * list->capacity, list->count + count);
    void *grown = g_try_realloc_n(list->items, capacity, list->item_size);
    list->failed = !grown;
    if (grown) {
      list->items = grown;
      list->capacity = capacity;
    }
  }
  if (list->failed || count == 0)
    return !list->failed;
  memcpy((char *)list->items + list->count * list->item_size, items, count * list->item_size);
  list->count += count;
  return TRUE;
}

void tally_list_clear(TallyList *list) {
  g_free(list->items);
  *list = (TallyList){.item_size = list->item_size};
}
