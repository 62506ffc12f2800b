#include "common/report/shapes.h"

void tally_record_set_strokes(TallyRecord *record, TallyList *strokes) {
  void *items = g_steal_pointer(&strokes->items);
  const size_t size = strokes->count * sizeof(TallyStroke);
  tally_record_add(
      record, "strokes",
      g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, items, size, TRUE, g_free, items),
      TALLY_UNREPORTED);
  tally_list_clear(strokes);
}

GArray *tally_record_strokes(const TallyRecord *record) {
  GVariant *bytes = tally_record_get(record, "strokes", TALLY_UNREPORTED);
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(TallyStroke)),
                             g_variant_get_data(bytes),
                             g_variant_get_size(bytes) / sizeof(TallyStroke));
}
