#include "common/report/json.h"

#include "common/base/text.h"

#include <math.h>

static void append_string(GString *out, const char *text) {
  g_autofree char *valid = tally_valid_text(text);
  g_string_append_c(out, '"');
  for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
    const gunichar character = g_utf8_get_char(c);
    if (character == '"' || character == '\\')
      g_string_append_c(out, '\\');
    if (g_unichar_iscntrl(character))
      g_string_append_printf(out, "\\u%04x", character);
    else
      g_string_append_unichar(out, character);
  }
  g_string_append_c(out, '"');
}

static void append_value(GString *out, GVariant *value);

static void append_children(GString *out, GVariant *value, const char *separator) {
  for (size_t i = 0; i < g_variant_n_children(value); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(value, i);
    g_string_append(out, i ? separator : "");
    append_value(out, child);
  }
}

static void append_value(GString *out, GVariant *value) {
  switch (g_variant_classify(value)) {
  case G_VARIANT_CLASS_STRING:
    append_string(out, g_variant_get_string(value, NULL));
    break;
  case G_VARIANT_CLASS_DOUBLE:
    g_string_append(out, isfinite(g_variant_get_double(value))
                             ? tally_number_text(g_variant_get_double(value)).text
                             : "null");
    break;
  case G_VARIANT_CLASS_ARRAY: {
    const gboolean object = g_variant_is_of_type(value, G_VARIANT_TYPE_DICTIONARY);
    g_string_append_c(out, object ? '{' : '[');
    append_children(out, value, ", ");
    g_string_append_c(out, object ? '}' : ']');
    break;
  }
  case G_VARIANT_CLASS_DICT_ENTRY:
  case G_VARIANT_CLASS_VARIANT:
  case G_VARIANT_CLASS_MAYBE:
    if (g_variant_n_children(value) == 0)
      g_string_append(out, "null");
    append_children(out, value, ": ");
    break;
  default:
    g_variant_print_string(value, out, FALSE);
  }
}

void tally_json_append_record(GString *out, const TallyRecord *record) {
  const char *separator = "";
  g_string_append_c(out, '{');
  for (guint i = 0; i < record->fields->len; i++) {
    const TallyField *field = &g_array_index(record->fields, TallyField, i);
    if (!(field->views & TALLY_IN_JSON))
      continue;
    g_string_append(out, separator);
    append_string(out, field->name);
    g_string_append(out, ": ");
    append_value(out, field->value);
    separator = ", ";
  }
  g_string_append_c(out, '}');
}
