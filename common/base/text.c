#include "common/base/text.h"

#include <math.h>

char **tally_split_list(const char *text, const char *separators) {
  char **items = g_strsplit_set(text, separators, -1);
  char **kept = items;
  for (char **item = items; *item; item++) {
    if (*g_strstrip(*item))
      *kept++ = *item;
    else
      g_free(*item);
  }
  *kept = NULL;
  return items;
}

gboolean tally_parse_number(const char *text, double *number) {
  char *end;
  *number = g_ascii_strtod(text, &end);
  if (end == text)
    return FALSE;
  while (g_ascii_isspace(*end))
    end++;
  return *end == '\0' && isfinite(*number);
}

gboolean tally_parse_numbers(const char *text, int count, double *numbers) {
  g_auto(GStrv) items = g_strsplit(text, ",", -1);
  if ((int)g_strv_length(items) != count)
    return FALSE;
  for (int i = 0; i < count; i++)
    if (!tally_parse_number(items[i], &numbers[i]))
      return FALSE;
  return TRUE;
}

gboolean tally_parse_integers(const char *text, int count, int *integers) {
  g_autofree double *numbers = g_new0(double, count);
  if (!tally_parse_numbers(text, count, numbers))
    return FALSE;
  for (int i = 0; i < count; i++) {
    if (numbers[i] != floor(numbers[i]) || fabs(numbers[i]) > 1e9)
      return FALSE;
    integers[i] = (int)numbers[i];
  }
  return TRUE;
}

TallyNumberText tally_rounded_text(double number, int digits) {
  char format[8];
  TallyNumberText result;
  g_snprintf(format, sizeof format, "%%.%dg", digits);
  g_ascii_formatd(result.text, sizeof result.text, format, number + 0.0); /* never "-0" */
  return result;
}

/* Most numbers in options are these, and printf is slow. */
static TallyNumberText count_text(unsigned count) {
  TallyNumberText result = {""};
  int length = 1;
  for (unsigned rest = count; rest >= 10; rest /= 10)
    length++;
  for (; length > 0; count /= 10)
    result.text[--length] = (char)('0' + count % 10);
  return result;
}

TallyNumberText tally_number_text(double number) {
  if (number >= 0 && number <= G_MAXUINT && number == floor(number))
    return count_text((unsigned)number);
  for (int digits = 15;; digits++) {
    const TallyNumberText result = tally_rounded_text(number, digits);
    if (digits == 17 || g_ascii_strtod(result.text, NULL) == number)
      return result;
  }
}

/* `is_unfit` is asked at each valid character, and may be NULL. */
static char *escape_bytes(const char *bytes, gboolean (*is_unfit)(const char *character)) {
  GString *text = g_string_new(NULL);
  while (*bytes) {
    const gboolean valid = g_unichar_validate(g_utf8_get_char_validated(bytes, -1));
    const gboolean escaped = !valid || (is_unfit && is_unfit(bytes));
    for (const char *end = valid ? g_utf8_next_char(bytes) : bytes + 1; bytes < end; bytes++)
      if (escaped)
        g_string_append_printf(text, "\\x%02X", (guchar)*bytes);
      else
        g_string_append_c(text, *bytes);
  }
  return g_string_free(text, FALSE);
}

static gboolean is_control(const char *character) {
  return g_unichar_iscntrl(g_utf8_get_char(character));
}

static gboolean reads_as_escape(const char *character) {
  return g_str_has_prefix(character, "\\x") &&
         g_regex_match_simple("^([89A-F][0-9A-F]|5C)", character + 2, G_REGEX_RAW, 0);
}

char *tally_valid_text(const char *bytes) {
  return escape_bytes(bytes, NULL);
}

char *tally_name_text(const char *name) {
  return escape_bytes(name, reads_as_escape);
}

char *tally_printable_text(const char *bytes) {
  return escape_bytes(bytes, is_control);
}
