#include "common/report/numbers.h"

GVariant *tally_number_names_new(const char *const *names) {
  g_autoptr(GString) all = g_string_new(NULL);
  for (; *names; names++)
    g_string_append_len(all, *names, (gssize)strlen(*names) + 1);
  return g_variant_ref_sink(g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, all->str, all->len, 1));
}

GVariant *tally_variant_numbers(GVariant *names, const double *values, int count, int list_length) {
  GVariant *parts[] = {names, tally_variant_doubles(values, count),
                       g_variant_new_int32(list_length)};
  return g_variant_new_tuple(parts, G_N_ELEMENTS(parts));
}

gboolean tally_read_numbers(GVariant *variant, TallyNumbers *numbers) {
  if (!g_str_equal(g_variant_get_type_string(variant), "(ayadi)"))
    return FALSE;
  g_autoptr(GVariant) names = g_variant_get_child_value(variant, 0);
  g_autoptr(GVariant) values = g_variant_get_child_value(variant, 1);
  g_autoptr(GVariant) length = g_variant_get_child_value(variant, 2);
  numbers->names = g_variant_get_data(names);
  numbers->names_size = g_variant_get_size(names);
  numbers->values = g_variant_get_data(values);
  numbers->list_length = g_variant_get_int32(length);
  numbers->name_count = g_variant_get_size(values) / sizeof(double) / MAX(numbers->list_length, 1);
  return TRUE;
}

TallyRecord *tally_record_columns(const TallyRecord *record) {
  TallyRecord *columns = tally_record_new();
  for (guint i = 0; i < record->fields->len; i++) {
    const TallyField *field = &g_array_index(record->fields, TallyField, i);
    TallyNumbers numbers;
    if (!(field->views & TALLY_IN_COLUMNS))
      continue;
    if (!tally_read_numbers(field->value, &numbers)) {
      tally_record_add(columns, field->name, field->value, TALLY_IN_COLUMNS);
      continue;
    }
    const char *name = numbers.names;
    for (size_t k = 0; k < numbers.name_count; k++, name += strlen(name) + 1)
      tally_record_add(columns, name, g_variant_new_double(numbers.values[k]), TALLY_IN_COLUMNS);
  }
  return columns;
}
