#include "common/report/json.h"

#include "common/base/memory.h"
#include "common/base/text.h"

static void append(TallyList *out, const char *text) {
  tally_list_add(out, text, strlen(text));
}

static void append_string(TallyList *out, const char *text) {
  g_autofree char *valid = tally_valid_text(text);
  append(out, "\"");
  for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
    const gunichar character = g_utf8_get_char(c);
    char escape[sizeof "\\u0000"];
    if (character == '"' || character == '\\')
      append(out, "\\");
    if (g_unichar_iscntrl(character))
      tally_list_add(out, escape, g_snprintf(escape, sizeof escape, "\\u%04x", character));
    else
      tally_list_add(out, c, g_utf8_next_char(c) - c);
  }
  append(out, "\"");
}

static void append_value(TallyList *out, const TallyValue *value);

static void append_items(TallyList *out, const TallyValue *list) {
  const gboolean named = list->kind == TALLY_FIELDS;
  append(out, named ? "{" : "[");
  for (uint32_t i = 0; i < list->count; i++) {
    append(out, i ? ", " : "");
    if (named) {
      append_string(out, list->as.items[i].name);
      append(out, ": ");
    }
    append_value(out, &list->as.items[i]);
  }
  append(out, named ? "}" : "]");
}

static void append_value(TallyList *out, const TallyValue *value) {
  char digits[sizeof "-9223372036854775808"];
  switch (value->kind) {
  case TALLY_BOOLEAN:
    append(out, value->as.integer ? "true" : "false");
    break;
  case TALLY_INTEGER:
    tally_list_add(out, digits,
                   g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, value->as.integer));
    break;
  case TALLY_NUMBER:
    append(out, tally_number_text(value->as.number).text);
    break;
  case TALLY_TEXT:
    append_string(out, value->as.text);
    break;
  case TALLY_LIST:
  case TALLY_FIELDS:
    append_items(out, value);
    break;
  default:
    append(out, "null");
  }
}

char *tally_json_of(const TallyValue *value) {
  g_auto(TallyList) out = TALLY_LIST_OF(char);
  append_value(&out, value);
  return tally_list_add(&out, "", 1) ? g_steal_pointer(&out.items) : NULL;
}

void tally_json_append_record(GString *out, const TallyRecord *record) {
  g_autofree TallyValue *list = tally_values_of(&record, 1, NULL);
  g_autofree char *json = list ? tally_json_of(list->as.items) : NULL;
  if (!json)
    g_error("There is no memory for the report");
  g_string_append(out, json);
}
