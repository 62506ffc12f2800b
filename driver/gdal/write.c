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

static gboolean has_room(const char *path, double bytes, GError **error) {
  const double room = (double)VSIGetDiskFreeSpace(path), megabyte = 1 << 20;
  /* Some network file systems report nothing. */
  return room <= 0 || bytes <= room ||
         tally_fail(error, TALLY_ERROR_OUTPUT, _("It needs %.0f MB, and the disk has %.0f MB free"),
                    ceil(bytes / megabyte), floor(room / megabyte));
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
  if (!has_room(place->path, bytes, error))
    return NULL;
  /* With these first two, closing after a failure does not fill the missing tiles. */
  g_autofree char *text = g_strdup_printf(
      "SPARSE_OK=YES @WRITE_EMPTY_TILES_SYNCHRONOUSLY=YES "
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
  if (tiff.dataset)
    tally_gdal_copy_location(place, info, tiff.dataset);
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

gboolean tally_gdal_locate(const TallyTiffPlace *place, const TallyOutputInfo *info,
                           GError **error) {
  CPLErrorReset();
  GDALDatasetH dataset = GDALOpen(place->path, GA_Update);
  if (!dataset)
    return tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
  tally_gdal_copy_location(place, info, dataset);
  return close_written(dataset, error);
}
