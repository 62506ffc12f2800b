#include "phone/gdepth.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "phone/extended-xmp.h"

#define GDEPTH "http://ns.google.com/photos/1.0/depthmap/"
#define GIMAGE "http://ns.google.com/photos/1.0/image/"

/* NULL if there is no such property. */
static GBytes *decode_property(const TallyXmp *xmp, const char *name) {
  const char *text = tally_xmp_text(xmp, name);
  if (!*text)
    return NULL;
  gsize size;
  guchar *bytes = g_base64_decode(text, &size);
  return g_bytes_new_take(bytes, size);
}

static gboolean read_coding(const TallyXmp *xmp, TallyDepthCoding *coding, GError **error) {
  const char *format = tally_xmp_text(xmp, GDEPTH "Format");
  *coding = (TallyDepthCoding){.white_is_far = TRUE};
  if (g_str_equal(format, "RangeLinear")) {
    coding->near = tally_xmp_number(xmp, GDEPTH "Near");
    coding->far = tally_xmp_number(xmp, GDEPTH "Far");
    return TRUE;
  }
  return g_str_equal(format, "RangeInverse") ||
         tally_fail(error, TALLY_ERROR_INPUT,
                    _("Its GDepth format is neither RangeInverse nor RangeLinear"));
}

gboolean tally_find_gdepth(TallyPhoto *photo, GError **error) {
  const TallySpan file = tally_span_of_bytes(photo->file), packet = tally_jpeg_xmp(file);
  if (!tally_xmp_mentions(packet, GDEPTH))
    return TRUE;
  g_autoptr(TallyXmp) xmp = tally_xmp_new();
  if (!tally_xmp_read(xmp, packet, error) || !tally_xmp_read_extension(xmp, file, error))
    return FALSE;
  /* Most editors keep the properties and drop the extension. */
  photo->maps[TALLY_PHONE_DEPTH].file = decode_property(xmp, GDEPTH "Data");
  if (!photo->maps[TALLY_PHONE_DEPTH].file)
    return TRUE;
  photo->has_extras = TRUE;
  photo->unblurred = decode_property(xmp, GIMAGE "Data");
  return read_coding(xmp, &photo->depth_coding, error);
}
