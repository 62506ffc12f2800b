#include "driver/files/raster-image.h"

#include "common/base/i18n.h"
#include "driver/files/bands.h"

typedef struct {
  TallySource *source;
  GMutex lock;
} Raster;

static void free_raster(void *raster) {
  tally_source_free(((Raster *)raster)->source);
  g_mutex_clear(&((Raster *)raster)->lock);
  g_free(raster);
}

static int read_region(VipsRegion *region, void *sequence G_GNUC_UNUSED, void *context,
                       void *unused G_GNUC_UNUSED, gboolean *stop G_GNUC_UNUSED) {
  Raster *raster = context;
  const VipsRect *area = &region->valid;
  const size_t row_size = VIPS_REGION_SIZEOF_LINE(region);
  g_autofree char *pixels = g_malloc_n(area->height, row_size);
  g_autoptr(GError) error = NULL;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&raster->lock);
  if (!raster->source->read(raster->source,
                            (TallyRect){area->left, area->top, area->width, area->height}, pixels,
                            &error)) {
    vips_error(NULL, "%s", error->message);
    return -1;
  }
  for (int y = 0; y < area->height; y++)
    memcpy(VIPS_REGION_ADDR(region, area->left, area->top + y), pixels + y * row_size, row_size);
  return 0;
}

static VipsImage *image_over(TallySource *source) {
  const TallyImageInfo *info = &source->info;
  g_autoptr(VipsImage) image = vips_image_new();
  Raster *raster = g_new0(Raster, 1);
  raster->source = source;
  g_mutex_init(&raster->lock);
  g_object_set_data_full(G_OBJECT(image), "raster", raster, free_raster);
  if (MAX(info->width, info->height) > TALLY_MAX_SIDE) {
    vips_error(NULL, _("It is %d × %d, and the limit is %d pixels a side"), info->width,
               info->height, TALLY_MAX_SIDE);
    return NULL;
  }
  vips_image_init_fields(image, info->width, info->height, info->bands,
                         tally_vips_format(info->type), VIPS_CODING_NONE,
                         VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  return vips_image_pipelinev(image, VIPS_DEMAND_STYLE_ANY, NULL) ||
                 vips_image_generate(image, NULL, read_region, NULL, raster, NULL)
             ? NULL
             : g_steal_pointer(&image);
}

static gboolean add_band(VipsImage **image, VipsImage *all, int band) {
  g_autoptr(VipsImage) one = NULL;
  if (vips_extract_band(all, &one, band, NULL))
    return FALSE;
  if (*image)
    return tally_join_bands(image, one);
  *image = g_steal_pointer(&one);
  return TRUE;
}

/* GDAL gives the bands of most 16-bit files no meaning, so up to four count as grey or RGB. */
static void assume_colours(TallyImageInfo *info) {
  const int others = info->bands - (info->alpha != TALLY_NO_BAND);
  if (info->red != TALLY_NO_BAND || others > 4)
    return;
  info->red = 0;
  info->green = others >= 3 ? 1 : 0;
  info->blue = others >= 3 ? 2 : 0;
}

gboolean tally_images_of_raster(TallySource *raster, VipsImage **picture, VipsImage **extra_bands) {
  TallyImageInfo info = raster->info;
  g_autoptr(VipsImage) all = image_over(raster);
  g_autoptr(VipsImage) alpha = NULL;
  g_autoptr(VipsImage) visible = NULL;
  if (!all)
    return FALSE;
  assume_colours(&info);
  if (info.red == TALLY_NO_BAND)
    return vips_copy(all, picture, NULL) == 0;
  /* Nodata may be NaN or huge, which would survive being multiplied by an alpha of 0. */
  if (info.alpha != TALLY_NO_BAND && !add_band(&alpha, all, info.alpha))
    return FALSE;
  if (alpha && info.has_nodata &&
      (vips_more_const1(alpha, &visible, 0, NULL) || !tally_fill_outside(&all, visible, 0)))
    return FALSE;
  const gboolean colour = info.red != info.green;
  g_autoptr(VipsImage) joined = NULL;
  if (!add_band(&joined, all, info.red) ||
      (colour && !(add_band(&joined, all, info.green) && add_band(&joined, all, info.blue))) ||
      !tally_join_bands(&joined, alpha))
    return FALSE;
  for (int band = 0; band < info.bands; band++)
    if (band != info.red && band != info.green && band != info.blue && band != info.alpha &&
        !add_band(extra_bands, all, band))
      return FALSE;
  return vips_copy(joined, picture, "interpretation",
                   tally_vips_interpretation(joined->BandFmt, colour), NULL) == 0;
}
