#include "plugins/gegl/request.h"

#include <float.h>

enum { LEAST_SIDES = 3 };

/* A file keeps floats, so this is the same before saving and after loading, and 0.1 stays 0.1. */
static void append_number(GString *text, double number) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE], format[8];
  for (int count = FLT_DIG; count <= FLT_DECIMAL_DIG; count++) {
    g_snprintf(format, sizeof format, "%%.%dg", count);
    g_ascii_formatd(digits, sizeof digits, format, (float)number);
    if ((float)g_ascii_strtod(digits, NULL) == (float)number)
      break;
  }
  g_string_append(text, digits);
}

static int allowed_integer(const TallySetting *setting) {
  const int number = g_value_get_int(&setting->value);
  if (setting->property->row == TALLY_ROW_SIDES && number < LEAST_SIDES)
    return 0;
  return setting->property->odd ? number | 1 : number;
}

static void append_option(GString *text, const TallySetting *setting) {
  const GValue *value = &setting->value;
  GParamSpec *spec = setting->property->spec;
  /* The library's default for a list is not its first item alone. */
  if (g_param_value_defaults(spec, value) && setting->property->row != TALLY_ROW_ONE_OF_LIST)
    return;
  g_string_append_printf(text, " %s=", setting->property->option);
  if (G_VALUE_HOLDS_DOUBLE(value)) {
    append_number(text, g_value_get_double(value));
  } else if (G_VALUE_HOLDS_INT(value)) {
    g_string_append_printf(text, "%d", allowed_integer(setting));
  } else if (G_VALUE_HOLDS_BOOLEAN(value)) {
    g_string_append(text, g_value_get_boolean(value) ? "on" : "off");
  } else if (G_VALUE_HOLDS_ENUM(value)) {
    GEnumClass *choices = G_PARAM_SPEC_ENUM(spec)->enum_class;
    g_string_append(text, g_enum_get_value(choices, g_value_get_enum(value))->value_nick);
  } else {
    const char *typed = g_value_get_string(value);
    g_autofree char *quoted =
        g_shell_quote(typed && *typed ? typed : G_PARAM_SPEC_STRING(spec)->default_value);
    g_string_append(text, quoted);
  }
}

/* The picker also takes clicks beside the layer. */
static double coordinate(const TallySetting *setting, int size) {
  const TallyRowKind kind = setting->property->row;
  const double given = g_value_get_double(&setting->value);
  return kind == TALLY_ROW_SHIFT ? given : CLAMP(given, 0, kind == TALLY_ROW_PIXEL ? size - 1 : 1);
}

/* A pixel's switch comes just before its X. Returns whether the pair is used. */
static gboolean append_pair(GString *text, const TallySetting *first, const GeglRectangle *bounds) {
  const TallyRowKind kind = first->property->row;
  const float x = (float)coordinate(first, bounds->width),
              y = (float)coordinate(first + 1, bounds->height);
  if ((kind == TALLY_ROW_PIXEL && !g_value_get_boolean(&first[-1].value)) ||
      (kind == TALLY_ROW_FRACTIONS && x == 0.5F && y == 0.5F))
    return FALSE;
  g_string_append_printf(text, " %s=", first->property->option);
  append_number(text, x);
  g_string_append_c(text, ',');
  append_number(text, y);
  return TRUE;
}

/* A dialog's last values may bring a point along, but never the depth map that it was meant for. */
static gboolean applies(const TallySettings *settings, const TallyProperty *property) {
  return property->row != TALLY_ROW_PIXEL || tally_setting_named(settings, "depth")->map;
}

TallyRequest tally_request_of(const TallySettings *settings, const GeglRectangle *bounds) {
  TallyRequest request = {0};
  GString *options = g_string_new(NULL);
  for (int i = 0; i < settings->count; i++) {
    const TallySetting *setting = &settings->all[i];
    if (setting->property->kind == TALLY_PROPERTY_OPTION) {
      append_option(options, setting);
    } else if (setting->property->kind == TALLY_PROPERTY_PAIR &&
               applies(settings, setting->property)) {
      request.has_place |=
          append_pair(options, setting, bounds) && setting->property->row != TALLY_ROW_SHIFT;
    } else if (setting->map) {
      g_assert(request.map_count < TALLY_MOST_MAPS);
      request.maps[request.map_count].name = setting->property->option;
      request.maps[request.map_count++].uri = g_ref_string_acquire(setting->map);
    }
  }
  request.options = g_string_free(options, FALSE);
  return request;
}

void tally_request_clear(TallyRequest *request) {
  g_free(request->options);
  for (int i = 0; i < request->map_count; i++)
    g_ref_string_release(request->maps[i].uri);
  *request = (TallyRequest){0};
}

void tally_size_of_maps(const TallySettings *settings, int *width, int *height) {
  gboolean placed = FALSE;
  for (int i = 0; i < settings->count; i++)
    placed |= settings->all[i].map && !g_str_equal(settings->all[i].property->option, "kernel");
  *width = placed ? g_value_get_int(&tally_setting_named(settings, "map-width")->value) : 0;
  *height = placed ? g_value_get_int(&tally_setting_named(settings, "map-height")->value) : 0;
}
