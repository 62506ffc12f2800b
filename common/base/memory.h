/* Memory that grows with an image or with the options. GLib's own functions end the process when
 * they fail, so they serve only for small things. Free all of these with g_free. */
#pragma once

#include <glib.h>

void *tally_allocate(size_t count, size_t size, GError **error);
void *tally_allocate_zeros(size_t count, size_t size, GError **error);

/* Sets the error, and is FALSE. */
gboolean tally_out_of_memory(GError **error);

/* Fails with the figures unless `needed` bytes are within `budget`. */
gboolean tally_check_memory(double needed, size_t budget, GError **error);

/* For many small allocations that cannot fail, as a report's: fails unless their total could be had
 * now. */
gboolean tally_try_memory(size_t size, GError **error);

/* An array that grows. Once memory has run out it stays as it was, so a loop need not check. */
typedef struct {
  size_t item_size;
  void *items;
  size_t count, capacity;
  gboolean failed;
} TallyList;

#define TALLY_LIST_OF(Type) ((TallyList){.item_size = sizeof(Type)})

gboolean tally_list_add(TallyList *list, const void *items, size_t count);
void tally_list_clear(TallyList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyList, tally_list_clear)
