#include "common/text.h"
#include "driver/gdal/private.h"

#include <cpl_conv.h>
#include <glib/gstdio.h>
#include <math.h>

enum { BLOCK = 256 };

typedef struct {
  TallySink sink;
  GDALDatasetH dataset;
  TallySampleType type;
  const char *path;
  double least_size; /* of the file, once this page is in it */
} Tiff;

static double file_size(const char *path) {
  GStatBuf file;
  return g_stat(path, &file) == 0 ? (double)file.st_size : 0;
}

static gboolean write_block(TallySink *sink, const TallyBlock *block, GError **error) {
  const Tiff *tiff = (Tiff *)sink;
  const GSpacing sample = (GSpacing)tally_type_size(tiff->type);
  const TallyRect rect = block->rect;
  CPLErrorReset();
  for (int i = 0; i < block->bands; i++)
    if (GDALRasterIOEx(GDALGetRasterBand(tiff->dataset, block->first_band + i + 1), GF_Write,
                       rect.x, rect.y, rect.width, rect.height,
                       (char *)block->samples + i * block->band_stride * sample, rect.width,
                       rect.height, tally_gdal_type(tiff->type),
                       sample * (GSpacing)block->pixel_stride, sample * (GSpacing)block->row_stride,
                       NULL) != CE_None)
      return tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
  return TRUE;
}

/* Where a result's corner lies among the input's pixels, when each cell is centred on its pixel. */
static double corner(int origin, int step) {
  return origin + 0.5 - 0.5 * step;
}

static void copy_control_points(GDALDatasetH from, GDALDatasetH to, const TallyOutputInfo *info) {
  const int count = GDALGetGCPCount(from);
  g_autofree GDAL_GCP *points = g_memdup2(GDALGetGCPs(from), count * sizeof *points);
  for (int i = 0; i < count; i++) {
    points[i].dfGCPPixel = (points[i].dfGCPPixel - corner(info->origin_x, info->step)) / info->step;
    points[i].dfGCPLine = (points[i].dfGCPLine - corner(info->origin_y, info->step)) / info->step;
  }
  if (count > 0)
    GDALSetGCPs2(to, count, points, GDALGetGCPSpatialRef(from));
}

/* Sets `key` to (its value in `from` − offset)/scale, if it has one. */
static void rescale_item(GDALDatasetH from, GDALDatasetH to, const char *domain, const char *key,
                         double offset, double scale) {
  const char *text = GDALGetMetadataItem(from, key, domain);
  if (text)
    GDALSetMetadataItem(to, key, tally_number_text((CPLAtof(text) - offset) / scale).text, domain);
}

static void copy_location(GDALDatasetH from, GDALDatasetH to, const TallyOutputInfo *info) {
  double transform[6];
  if (GDALGetGeoTransform(from, transform) == CE_None) {
    double moved[6] = {0, transform[1] * info->step, transform[2] * info->step,
                       0, transform[4] * info->step, transform[5] * info->step};
    GDALApplyGeoTransform(transform, corner(info->origin_x, info->step),
                          corner(info->origin_y, info->step), &moved[0], &moved[3]);
    GDALSetGeoTransform(to, moved);
    GDALSetSpatialRef(to, GDALGetSpatialRef(from));
  } else {
    copy_control_points(from, to, info);
  }
  if (GDALGetMetadata(from, "RPC")) {
    GDALSetMetadata(to, GDALGetMetadata(from, "RPC"), "RPC");
    rescale_item(from, to, "RPC", "SAMP_OFF", info->origin_x, info->step);
    rescale_item(from, to, "RPC", "LINE_OFF", info->origin_y, info->step);
    rescale_item(from, to, "RPC", "SAMP_SCALE", 0, info->step);
    rescale_item(from, to, "RPC", "LINE_SCALE", 0, info->step);
  }
  rescale_item(from, to, NULL, "TIFFTAG_XRESOLUTION", 0, info->step);
  rescale_item(from, to, NULL, "TIFFTAG_YRESOLUTION", 0, info->step);
  rescale_item(from, to, NULL, "TIFFTAG_RESOLUTIONUNIT", 0, 1);
}

static void describe(GDALDatasetH dataset, const TallyOutputInfo *info) {
  for (char **note = info->notes; note && *note; note++) {
    g_auto(GStrv) parts = g_strsplit(*note, "=", 2);
    GDALSetMetadataItem(dataset, parts[0], parts[1], NULL);
  }
  for (int i = 0; i < info->image.bands; i++) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, i + 1);
    GDALSetDescription(band, info->band_names[i]);
    if (tally_type_is_float(info->image.type))
      GDALSetRasterNoDataValue(band, NAN);
  }
}

/* A side file would be left behind under the temporary name. */
static void allow_side_files(gboolean allowed) {
  CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", allowed ? NULL : "NO");
}

TallySink *tally_gdal_create(const TallyTiffPlace *place, const TallyOutputInfo *info,
                             GError **error) {
  const TallyImageInfo *image = &info->image;
  const size_t block_width = MIN(BLOCK, tally_round_up(image->width, 16)),
               block_height = MIN(BLOCK, tally_round_up(image->height, 16));
  const double bytes = (double)tally_round_up(image->width, block_width) *
                       (double)tally_round_up(image->height, block_height) *
                       (double)tally_pixel_size(image);
  const double least_size = file_size(place->path) + bytes;
  g_autofree char *text = g_strdup_printf(
      "TILED=YES BLOCKXSIZE=%zu BLOCKYSIZE=%zu INTERLEAVE=BAND PHOTOMETRIC=MINISBLACK BIGTIFF=%s%s",
      block_width, block_height, bytes * place->pages > 3e9 ? "YES" : "NO",
      place->page > 0 ? " APPEND_SUBDATASET=YES" : "");
  g_auto(GStrv) options = g_strsplit(text, " ", -1);
  CPLErrorReset();
  allow_side_files(FALSE);
  const Tiff tiff = {{write_block},
                     GDALCreate(GDALGetDriverByName("GTiff"), place->path, image->width,
                                image->height, image->bands, tally_gdal_type(image->type), options),
                     image->type,
                     place->path,
                     least_size};
  if (tiff.dataset)
    describe(tiff.dataset, info);
  else
    tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
  allow_side_files(TRUE);
  if (tiff.dataset && place->located_by)
    copy_location(tally_gdal_dataset(place->located_by), tiff.dataset, info);
  return tiff.dataset ? g_memdup2(&tiff, sizeof tiff) : NULL;
}

static gboolean close_written(GDALDatasetH dataset, GError **error) {
  allow_side_files(FALSE);
  GDALClose(dataset);
  allow_side_files(TRUE);
  return CPLGetLastErrorType() != CE_Failure || tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
}

gboolean tally_gdal_finish(TallySink *sink, GError **error) {
  g_autofree Tiff *tiff = (Tiff *)sink;
  CPLErrorReset();
  /* GDAL 3.10 loses the error when its last buffered write fails. */
  return close_written(tiff->dataset, error) &&
         (file_size(tiff->path) >= tiff->least_size ||
          tally_fail(error, TALLY_ERROR_OUTPUT, _("It was cut short; the disk may be full")));
}
