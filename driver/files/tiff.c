#include "driver/files/tiff.h"

#include "driver/files/libraries.h"

#include <tiffio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)

/* libvips has taken over libtiff's error handler, so the messages are there. */
static TIFF *open_directory(const char *path, int directory, GError **error) {
  g_autoptr(TIFF) tiff = TIFFOpen(path, "rmO");
  if (tiff && (directory == 0 || TIFFSetDirectory(tiff, directory)))
    return g_steal_pointer(&tiff);
  tally_vips_fail(TALLY_ERROR_INPUT, error);
  return NULL;
}

static int short_field(TIFF *tiff, uint32_t tag) {
  uint16_t value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

/* Once GDAL is loaded libtiff knows these tags, and gives other values for them. Two fit either
 * way. */
static gboolean has_foreign_tag(TIFF *tiff, uint32_t tag) {
  uint64_t first, second;
  return TIFFFindField(tiff, tag, TIFF_ANY) && TIFFGetField(tiff, tag, &first, &second);
}

static TallyTiffPage describe(TIFF *tiff, int directory) {
  enum { TIE_POINTS = 33922, TRANSFORMATION = 34264, NODATA = 42113 };
  uint16_t extras = 0, *meanings;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &meanings);
  return (TallyTiffPage){
      .directory = directory,
      .compression = short_field(tiff, TIFFTAG_COMPRESSION),
      .photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC),
      .bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE),
      .samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL),
      .band_separate = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
      .turned = short_field(tiff, TIFFTAG_ORIENTATION) > ORIENTATION_TOPLEFT,
      .premultiplied = extras > 0 && meanings[0] == EXTRASAMPLE_ASSOCALPHA,
      .measured = has_foreign_tag(tiff, TIE_POINTS) || has_foreign_tag(tiff, TRANSFORMATION) ||
                  has_foreign_tag(tiff, NODATA),
  };
}

static gboolean is_page(TIFF *tiff) {
  uint32_t kind = 0;
  TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
  return !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

GArray *tally_tiff_pages(const char *path, GError **error) {
  g_autoptr(TIFF) tiff = open_directory(path, 0, error);
  if (!tiff)
    return NULL;
  g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(TallyTiffPage));
  const TallyTiffPage first = describe(tiff, 0);
  for (int directory = 0;; directory++) {
    const TallyTiffPage page = describe(tiff, directory);
    if (is_page(tiff))
      g_array_append_val(pages, page);
    if (TIFFLastDirectory(tiff))
      break;
    if (!TIFFReadDirectory(tiff)) {
      tally_vips_fail(TALLY_ERROR_INPUT, error);
      return NULL;
    }
  }
  if (pages->len == 0) /* a file of overviews */
    g_array_append_val(pages, first);
  return g_steal_pointer(&pages);
}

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
  static const uint32_t blobs[] = {TIFFTAG_JPEGTABLES, TIFFTAG_ICCPROFILE, TIFFTAG_XMLPACKET};
  uint32_t size;
  uint16_t count, down;
  void *parts[3];
  for (size_t i = 0; i < G_N_ELEMENTS(blobs); i++)
    if ((blobs[i] != TIFFTAG_JPEGTABLES ||
         short_field(in, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) &&
        TIFFGetField(in, blobs[i], &size, &parts[0]))
      TIFFSetField(out, blobs[i], size, parts[0]);
  if (TIFFGetField(in, TIFFTAG_EXTRASAMPLES, &count, &parts[0]))
    TIFFSetField(out, TIFFTAG_EXTRASAMPLES, count, parts[0]);
  if (TIFFGetField(in, TIFFTAG_COLORMAP, &parts[0], &parts[1], &parts[2]))
    TIFFSetField(out, TIFFTAG_COLORMAP, parts[0], parts[1], parts[2]);
  if (short_field(in, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
      TIFFGetField(in, TIFFTAG_YCBCRSUBSAMPLING, &count, &down))
    TIFFSetField(out, TIFFTAG_YCBCRSUBSAMPLING, count, down);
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

gboolean tally_tiff_append(const char *from, int directory, const char *to, GError **error) {
  g_autoptr(TIFF) in = open_directory(from, directory, error);
  if (!in)
    return FALSE;
  g_autoptr(TIFF) out = TIFFOpen(to, "a");
  if (!out)
    return tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  copy_plain_tags(in, out);
  copy_array_tags(in, out);
  return (copy_pixels(in, out) && TIFFWriteDirectory(out)) ||
         tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}
