#include "phone/xmp.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

typedef struct {
  TallyXmp *xmp;
  GHashTable *uris; /* by prefix */
} Reading;

TallyXmp *tally_xmp_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Takes the text. */
static void add_property(const Reading *reading, const char *qualified_name, char *text) {
  const char *colon = strchr(qualified_name, ':');
  g_autofree char *prefix = colon ? g_strndup(qualified_name, colon - qualified_name) : NULL;
  const char *uri = prefix ? g_hash_table_lookup(reading->uris, prefix) : NULL;
  if (uri && *g_strstrip(text))
    g_hash_table_insert(reading->xmp, g_strconcat(uri, colon + 1, NULL), text);
  else
    g_free(text);
}

static void read_attributes(GMarkupParseContext *context G_GNUC_UNUSED,
                            const char *element G_GNUC_UNUSED, const char **names,
                            const char **values, void *data, GError **error G_GNUC_UNUSED) {
  static const char declaration[] = "xmlns:";
  const Reading *reading = data;
  for (int i = 0; names[i]; i++)
    if (g_str_has_prefix(names[i], declaration))
      g_hash_table_insert(reading->uris, g_strdup(names[i] + strlen(declaration)),
                          g_strdup(values[i]));
  for (int i = 0; names[i]; i++)
    add_property(reading, names[i], g_strdup(values[i]));
}

static void read_text(GMarkupParseContext *context, const char *text, gsize size, void *reading,
                      GError **error G_GNUC_UNUSED) {
  add_property(reading, g_markup_parse_context_get_element(context), g_strndup(text, size));
}

gboolean tally_xmp_read(TallyXmp *xmp, TallySpan packet, GError **error) {
  static const GMarkupParser parser = {.start_element = read_attributes, .text = read_text};
  g_autoptr(GHashTable) uris = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  Reading reading = {xmp, uris};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reading, NULL);
  const char *text = (const char *)packet.data;
  const gssize size = (gssize)strnlen(text, packet.size); /* some writers pad it with NULs */
  /* GLib's own message may quote megabytes of base64. */
  return (g_markup_parse_context_parse(context, text, size, NULL) &&
          g_markup_parse_context_end_parse(context, NULL)) ||
         tally_fail(error, TALLY_ERROR_INPUT, _("Its XMP is damaged"));
}

const char *tally_xmp_text(const TallyXmp *xmp, const char *name) {
  const char *text = g_hash_table_lookup((GHashTable *)xmp, name);
  return text ? text : "";
}

double tally_xmp_number(const TallyXmp *xmp, const char *name) {
  return g_ascii_strtod(tally_xmp_text(xmp, name), NULL);
}

gboolean tally_xmp_mentions(TallySpan packet, const char *uri) {
  return packet.size > 0 && g_strstr_len((const char *)packet.data, (gssize)packet.size, uri);
}

TallySpan tally_jpeg_xmp(TallySpan file) {
  TallySpan packet = {0};
  for (TallyJpegWalk walk = tally_jpeg_walk(file); tally_jpeg_next(&walk);)
    if (tally_jpeg_segment_is(&walk, TALLY_JPEG_APP1, "http://ns.adobe.com/xap/1.0/", &packet))
      break;
  return packet;
}
