#include "driver/files/tiff-append.h"

#include "driver/files/mark.h"

static void copy_plain_tags(TIFF *in, TIFF *out) {
  /* The compression comes before the tags that it brings. */
  static const uint32_t shorts[] = {
      TIFFTAG_BITSPERSAMPLE,  TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_SAMPLEFORMAT, TIFFTAG_COMPRESSION,
      TIFFTAG_PHOTOMETRIC,    TIFFTAG_PLANARCONFIG,    TIFFTAG_FILLORDER,    TIFFTAG_ORIENTATION,
      TIFFTAG_RESOLUTIONUNIT, TIFFTAG_PREDICTOR,       TIFFTAG_INKSET};
  static const uint32_t longs[] = {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_ROWSPERSTRIP,
                                   TIFFTAG_TILEWIDTH,  TIFFTAG_TILELENGTH,  TIFFTAG_GROUP3OPTIONS};
  uint16_t small;
  uint32_t large;
  float real;
  for (size_t i = 0; i < G_N_ELEMENTS(shorts); i++)
    if (TIFFFindField(in, shorts[i], TIFF_SHORT) && TIFFGetField(in, shorts[i], &small))
      TIFFSetField(out, shorts[i], small);
  for (size_t i = 0; i < G_N_ELEMENTS(longs); i++)
    if (TIFFFindField(in, longs[i], TIFF_LONG) && TIFFGetField(in, longs[i], &large))
      TIFFSetField(out, longs[i], large);
  for (uint32_t tag = TIFFTAG_XRESOLUTION; tag <= TIFFTAG_YRESOLUTION; tag++)
    if (TIFFGetField(in, tag, &real))
      TIFFSetField(out, tag, real);
}

static void copy_array_tags(TIFF *in, TIFF *out) {
  uint32_t size;
  uint16_t count, second;
  void *parts[3];
  if (tally_tiff_short(in, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
      TIFFGetField(in, TIFFTAG_JPEGTABLES, &size, &parts[0]))
    TIFFSetField(out, TIFFTAG_JPEGTABLES, size, parts[0]);
  if (TIFFGetField(in, TIFFTAG_EXTRASAMPLES, &count, &parts[0]))
    TIFFSetField(out, TIFFTAG_EXTRASAMPLES, count, parts[0]);
  if (TIFFGetField(in, TIFFTAG_COLORMAP, &parts[0], &parts[1], &parts[2]))
    TIFFSetField(out, TIFFTAG_COLORMAP, parts[0], parts[1], parts[2]);
  if (TIFFGetField(in, TIFFTAG_PAGENUMBER, &count, &second))
    TIFFSetField(out, TIFFTAG_PAGENUMBER, count, second);
  if (tally_tiff_short(in, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
      TIFFGetField(in, TIFFTAG_YCBCRSUBSAMPLING, &count, &second))
    TIFFSetField(out, TIFFTAG_YCBCRSUBSAMPLING, count, second);
}

/* Whether `out` takes the tag as `in` gives it. libtiff must be taught a tag that it does not know.
 */
static gboolean accepts(TIFF *out, const TIFFField *field) {
  const uint32_t tag = TIFFFieldTag(field);
  if (!TIFFFindField(out, tag, TIFF_ANY)) {
    const TIFFFieldInfo lesson = {tag,
                                  TIFF_VARIABLE2,
                                  TIFF_VARIABLE2,
                                  TIFFFieldDataType(field),
                                  FIELD_CUSTOM,
                                  TRUE,
                                  (unsigned char)TIFFFieldPassCount(field),
                                  "copied"};
    TIFFMergeFieldInfo(out, &lesson, 1);
  }
  const TIFFField *known = TIFFFindField(out, tag, TIFFFieldDataType(field));
  return known && TIFFFieldPassCount(known) == TIFFFieldPassCount(field);
}

/* Texts and lists: descriptions, the profile, XMP and georeferencing. */
static void copy_custom_tag(TIFF *in, TIFF *out, uint32_t tag) {
  const TIFFField *field = TIFFFindField(in, tag, TIFF_ANY);
  uint32_t long_count;
  uint16_t short_count;
  void *values;
  if (!field || !accepts(out, field))
    return;
  if (!TIFFFieldPassCount(field)) {
    if (TIFFFieldDataType(field) == TIFF_ASCII && TIFFGetField(in, tag, &values))
      TIFFSetField(out, tag, values);
  } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    if (TIFFGetField(in, tag, &long_count, &values))
      TIFFSetField(out, tag, long_count, values);
  } else if (TIFFGetField(in, tag, &short_count, &values)) {
    TIFFSetField(out, tag, short_count, values);
  }
}

static gboolean copy_pixels(TIFF *in, TIFF *out) {
  const gboolean tiled = TIFFIsTiled(in);
  for (uint32_t part = 0; part < (tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(in); part++) {
    const tmsize_t size = (tmsize_t)TIFFGetStrileByteCount(in, part);
    g_autofree void *bytes = g_try_malloc(size);
    if (!bytes || (tiled ? TIFFReadRawTile : TIFFReadRawStrip)(in, part, bytes, size) != size ||
        (tiled ? TIFFWriteRawTile : TIFFWriteRawStrip)(out, part, bytes, size) != size)
      return FALSE;
  }
  return TRUE;
}

gboolean tally_tiff_append(const char *from, const TallyTiffPage *page, TIFF *to, GError **error) {
  g_autoptr(TIFF) in = tally_tiff_open_page(from, page);
  if (!in)
    return tally_vips_fail(TALLY_ERROR_INPUT, error);
  copy_plain_tags(in, to);
  copy_array_tags(in, to);
  TIFFSetField(to, TIFFTAG_XMLPACKET, (uint32_t)strlen(TALLY_MARK_PACKET), TALLY_MARK_PACKET);
  for (int i = 0; i < TIFFGetTagListCount(in); i++)
    copy_custom_tag(in, to, TIFFGetTagListEntry(in, i));
  return (copy_pixels(in, to) && TIFFWriteDirectory(to)) ||
         tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}
