#include "driver/files/gdal/private.h"

#include <math.h>

typedef struct {
  TallySource source;
  GDALDatasetH dataset;
  GDALRasterBandH alpha; /* a band that goes with the palette, or NULL */
  int masks;             /* of how many bands make a last, alpha band; or 0 */
  uint8_t (*palette)[4]; /* the RGBA that the first band's values show, or NULL */
  int palette_size;
  double *band_nodata;
  gboolean white_is_zero; /* in 16 bits, where a palette would lose precision */
} Raster;

static gboolean read_band(GDALRasterBandH band, TallyRect rect, void *samples, GDALDataType type,
                          GSpacing pixel_size) {
  return GDALRasterIOEx(band, GF_Read, rect.x, rect.y, rect.width, rect.height, samples, rect.width,
                        rect.height, type, pixel_size, pixel_size * rect.width, NULL) == CE_None;
}

static gboolean read_through_palette(const Raster *raster, TallyRect rect, uint8_t *pixels) {
  const TallyImageInfo *info = &raster->source.info;
  const size_t count = tally_rect_area(rect), colours = info->blue + 1;
  g_autofree uint16_t *indices = g_new(uint16_t, count);
  if (!read_band(GDALGetRasterBand(raster->dataset, 1), rect, indices, GDT_UInt16, sizeof *indices))
    return FALSE;
  for (size_t i = 0; i < count; i++, pixels += info->bands) {
    const uint8_t *entry = raster->palette[MIN(indices[i], raster->palette_size - 1)];
    memcpy(pixels, entry, colours);
    if (info->alpha != TALLY_NO_BAND)
      pixels[info->alpha] = entry[3];
  }
  return TRUE;
}

static GDALRasterBandH mask_of(const Raster *raster, int band) {
  return GDALGetMaskBand(GDALGetRasterBand(raster->dataset, band + 1));
}

static void store(const TallyImageInfo *info, void *pixels, size_t index, const void *sample) {
  const size_t size = tally_type_size(info->type);
  memcpy((char *)pixels + index * size, sample, size);
}

/* A pixel is opaque if any band has data there. */
static gboolean read_masks(const Raster *raster, TallyRect rect, void *pixels) {
  const TallyImageInfo *info = &raster->source.info;
  const size_t count = tally_rect_area(rect);
  const double white = tally_nominal_white(info->type);
  uint64_t clear = 0, opaque = 0;
  GDALCopyWords(&white, GDT_Float64, 0, &opaque, tally_gdal_type(info->type), 0, 1);
  g_autofree uint8_t *valid = g_malloc(count);
  for (int band = 0; band < raster->masks; band++) {
    if (!read_band(mask_of(raster, band), rect, valid, GDT_Byte, 1))
      return FALSE;
    for (size_t i = 0; i < count; i++)
      if (valid[i] || band == 0)
        store(info, pixels, i * info->bands + info->alpha, valid[i] ? &opaque : &clear);
  }
  return TRUE;
}

static gboolean read_raster(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const Raster *raster = (Raster *)source;
  const TallyImageInfo *info = &source->info;
  const GDALDataType type = tally_gdal_type(info->type);
  const GSpacing sample = (GSpacing)tally_type_size(info->type), pixel = sample * info->bands;
  CPLErrorReset();
  gboolean ok = raster->palette
                    ? read_through_palette(raster, rect, pixels)
                    : GDALDatasetRasterIOEx(raster->dataset, GF_Read, rect.x, rect.y, rect.width,
                                            rect.height, pixels, rect.width, rect.height, type,
                                            GDALGetRasterCount(raster->dataset), NULL, pixel,
                                            pixel * rect.width, sample, NULL) == CE_None;
  if (ok && raster->alpha)
    ok = read_band(raster->alpha, rect, (char *)pixels + sample * info->alpha, type, pixel);
  if (ok && raster->masks)
    ok = read_masks(raster, rect, pixels);
  for (size_t i = 0; ok && raster->white_is_zero && i < tally_rect_area(rect); i++)
    ((uint16_t *)pixels)[i * info->bands] ^= UINT16_MAX;
  /* A VRT only logs a source that it cannot open. */
  return (ok && CPLGetLastErrorType() != CE_Failure) || tally_gdal_fail(TALLY_ERROR_INPUT, error);
}

static void free_raster(TallySource *source) {
  GDALClose(((Raster *)source)->dataset);
  g_free(((Raster *)source)->palette);
  g_free(((Raster *)source)->band_nodata);
  g_free(source);
}

static gboolean has_structure(GDALMajorObjectH object, const char *key, const char *value) {
  return g_strcmp0(GDALGetMetadataItem(object, key, "IMAGE_STRUCTURE"), value) == 0;
}

static TallySampleType sample_type(GDALDatasetH dataset, GDALDataType stored) {
  if (stored == GDT_Byte)
    return has_structure(GDALGetRasterBand(dataset, 1), "PIXELTYPE", "SIGNEDBYTE") ? TALLY_I8
                                                                                   : TALLY_U8;
  int type = TALLY_I8;
  while (type < TALLY_F64 && tally_gdal_type((TallySampleType)type) != stored)
    type++;
  return (TallySampleType)type;
}

/* The bands of a VRT may come from files with different values. */
static void describe_nodata(Raster *raster) {
  TallyImageInfo *info = &raster->source.info;
  double *values = raster->band_nodata = g_new(double, info->bands + 1);
  values[info->bands] = NAN; /* for a mask */
  for (int i = 0; i < info->bands; i++) {
    int has_one;
    const double value =
        GDALGetRasterNoDataValue(GDALGetRasterBand(raster->dataset, i + 1), &has_one);
    values[i] = has_one ? value : NAN;
    if (values[i] != values[0] && !(isnan(values[i]) && isnan(values[0])))
      info->band_nodata = values;
  }
  info->nodata = values[0];
  info->has_nodata = !isnan(values[0]);
}

static gboolean describe_bands(Raster *raster, GError **error) {
  GDALDatasetH dataset = raster->dataset;
  TallyImageInfo *info = &raster->source.info;
  *info = tally_raster_info(GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset),
                            GDALGetRasterCount(dataset), TALLY_U8);
  if (info->bands == 0)
    return tally_fail(error, TALLY_ERROR_INPUT, _("It has no bands"));
  GDALDataType stored = GDALGetRasterDataType(GDALGetRasterBand(dataset, 1));
  for (int i = info->bands - 1; i >= 0; i--) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, i + 1);
    const GDALColorInterp meaning = GDALGetRasterColorInterpretation(band);
    stored = GDALDataTypeUnion(stored, GDALGetRasterDataType(band));
    info->red = meaning == GCI_RedBand ? i : info->red;
    info->green = meaning == GCI_GreenBand ? i : info->green;
    info->blue = meaning == GCI_BlueBand ? i : info->blue;
    info->alpha = meaning == GCI_AlphaBand && i > 0 ? i : info->alpha;
  }
  if (GDALDataTypeIsComplex(stored))
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("It holds complex numbers. Convert it to amplitude or intensity first"));
  info->type = sample_type(dataset, stored);
  info->linear = tally_type_is_float(info->type);
  describe_nodata(raster);
  if (info->red == TALLY_NO_BAND || info->green == TALLY_NO_BAND || info->blue == TALLY_NO_BAND)
    info->red = info->green = info->blue =
        info->bands == 1 + (info->alpha != TALLY_NO_BAND) ? 0 : TALLY_NO_BAND;
  return TRUE;
}

/* A palette's colours, or the greys of samples with fewer than 8 bits. */
static void load_palette(Raster *raster) {
  GDALRasterBandH band = GDALGetRasterBand(raster->dataset, 1);
  GDALColorTableH table = GDALGetRasterColorTable(band);
  const char *packed = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
  const gint64 bits = packed ? g_ascii_strtoll(packed, NULL, 10) : 8;
  raster->palette_size = table                  ? GDALGetColorEntryCount(table)
                         : bits > 0 && bits < 8 ? 1 << bits
                                                : 0;
  raster->palette = g_malloc_n(raster->palette_size, sizeof *raster->palette);
  for (int i = 0; i < raster->palette_size; i++) {
    const short grey = (short)(table ? 0 : i * 255 / (raster->palette_size - 1));
    const GDALColorEntry entry =
        table ? *GDALGetColorEntry(table, i) : (GDALColorEntry){grey, grey, grey, 255};
    const gboolean missing = raster->source.info.has_nodata && raster->source.info.nodata == i;
    memcpy(raster->palette[i], (uint8_t[]){entry.c1, entry.c2, entry.c3, missing ? 0 : entry.c4},
           4);
  }
}

static void show_as_colours(Raster *raster) {
  TallyImageInfo *info = &raster->source.info;
  if (info->red != 0 || info->green != 0)
    return;
  raster->white_is_zero =
      info->type == TALLY_U16 && has_structure(raster->dataset, "MINISWHITE", "YES") &&
      !GDALGetMetadataItem(GDALGetRasterBand(raster->dataset, 1), "NBITS", "IMAGE_STRUCTURE");
  if (raster->white_is_zero) {
    info->nodata = UINT16_MAX - info->nodata;
    return;
  }
  load_palette(raster);
  if (!raster->palette)
    return;
  gboolean colour = FALSE, alpha = info->alpha != TALLY_NO_BAND;
  if (alpha)
    raster->alpha = GDALGetRasterBand(raster->dataset, info->alpha + 1);
  for (int i = 0; i < raster->palette_size; i++) {
    colour |= raster->palette[i][0] != raster->palette[i][1] ||
              raster->palette[i][0] != raster->palette[i][2];
    alpha |= raster->palette[i][3] < UINT8_MAX;
  }
  *info = tally_picture_info(info->width, info->height, (colour ? 3 : 1) + alpha, TALLY_U8);
}

/* A mask for the whole dataset is what JPEG-compressed rasters and NODATA_VALUES have. It comes
 * before nodata, which comes before an alpha band. */
static void describe_masks(Raster *raster, TallyGdalReading reading) {
  GDALRasterBandH first = GDALGetRasterBand(raster->dataset, 1);
  TallyImageInfo *info = &raster->source.info;
  const int flags = GDALGetMaskFlags(first);
  const gboolean by_nodata = flags == GMF_NODATA,
                 shared = (flags & GMF_PER_DATASET) && !(flags & GMF_ALPHA);
  if (raster->palette && (!shared || info->alpha != TALLY_NO_BAND))
    return;
  if (shared || (by_nodata && reading == TALLY_GDAL_PICTURE)) {
    raster->masks = shared ? 1 : info->bands;
    info->alpha = info->bands++;
    info->alpha_marks_data = TRUE;
    info->has_nodata = by_nodata && !info->band_nodata;
    info->band_nodata = NULL;
  }
}

TallySource *tally_gdal_source_of(GDALDatasetH dataset, TallyGdalReading reading, GError **error) {
  if (!dataset) {
    tally_gdal_fail(TALLY_ERROR_INPUT, error);
    return NULL;
  }
  Raster *raster = g_new(Raster, 1);
  *raster = (Raster){.source = {.read = read_raster, .free = free_raster}, .dataset = dataset};
  if (!describe_bands(raster, error)) {
    free_raster(&raster->source);
    return NULL;
  }
  if (reading != TALLY_GDAL_INDICES)
    show_as_colours(raster);
  describe_masks(raster, reading);
  return &raster->source;
}

TallySource *tally_gdal_open(TallyGdalPage page, TallyGdalReading reading, GError **error) {
  return tally_gdal_source_of(tally_gdal_open_dataset(page, GA_ReadOnly), reading, error);
}
