#include "plugins/folders/exr-header.h"

#include "common/base/i18n.h"

enum { FLAGS = 5, MANY_PARTS = 0x10, FIRST_ATTRIBUTE = 8, CHANNEL_DETAILS = 16 };

typedef struct {
  const char *data;
  size_t size;
} Span;

static Span take(Span *rest, size_t size) {
  const Span taken = {rest->data, MIN(size, rest->size)};
  *rest = (Span){rest->data + taken.size, rest->size - taken.size};
  return taken;
}

/* Empty at the end of a list, and of the file. */
static const char *take_name(Span *rest) {
  const char *end = memchr(rest->data, 0, rest->size);
  return end ? take(rest, end + 1 - rest->data).data : "";
}

/* Empty if the header lacks it. */
static Span attribute(const TallyOriginal *original, const char *wanted) {
  Span rest;
  rest.data = g_bytes_get_data(original->bytes, &rest.size);
  take(&rest, FIRST_ATTRIBUTE);
  for (const char *name; *(name = take_name(&rest));) {
    guint32 size = 0;
    take_name(&rest); /* its type */
    const Span field = take(&rest, sizeof size);
    memcpy(&size, field.data, field.size);
    const Span value = take(&rest, GUINT32_FROM_LE(size));
    if (g_str_equal(name, wanted))
      return value;
  }
  return (Span){"", 0};
}

static gboolean has_only_colour(Span channels) {
  static const char *const pictures[] = {"B,G,R,", "A,B,G,R,", "Y,", "A,Y,", NULL};
  g_autoptr(GString) names = g_string_new(NULL);
  for (const char *name; *(name = take_name(&channels)); take(&channels, CHANNEL_DETAILS))
    g_string_append_printf(names, "%s,", name);
  return g_strv_contains(pictures, names->str);
}

gboolean tally_survey_exr(TallyOriginal *original, GError **error) {
  const guint8 *bytes = g_bytes_get_data(original->bytes, NULL);
  if (bytes[FLAGS] & MANY_PARTS)
    return tally_refuse_animation(error);
  if (!has_only_colour(attribute(original, "channels")))
    return tally_leave_to_driver(error, _("GIMP would drop some of its channels"));
  const Span stored = attribute(original, "dataWindow"),
             shown = attribute(original, "displayWindow");
  if (stored.size != shown.size || memcmp(stored.data, shown.data, stored.size) != 0)
    return tally_leave_to_driver(error, _("GIMP would ignore its display window"));
  original->has_tag_blocks =
      attribute(original, "owner").size > 0 || attribute(original, "comments").size > 0;
  return TRUE;
}
