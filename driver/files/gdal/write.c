#include "driver/files/disk.h"
#include "driver/files/gdal/private.h"
#include "driver/files/mark-text.h"

#include <cpl_conv.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

enum { BLOCK = 256 };

typedef struct {
  TallySink sink;
  GDALDatasetH dataset;
  TallySampleType type;
} Tiff;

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

static void label(GDALDatasetH dataset, const TallyOutputInfo *info) {
  GDALSetMetadata(dataset, (char *[]){TALLY_MARK_PACKET, NULL}, "xml:XMP");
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

static gboolean close_written(GDALDatasetH dataset, GError **error) {
  allow_side_files(FALSE);
  GDALClose(dataset);
  allow_side_files(TRUE);
  return CPLGetLastErrorType() != CE_Failure || tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
}

static gboolean fail_as_cut_short(GError **error) {
  return tally_fail(error, TALLY_ERROR_OUTPUT, _("It was cut short; the disk may be full"));
}

/* When a file cannot grow, GDAL's message does not say so. GDAL 3.10 even loses the error from its
 * last buffered write, so the page is read back. */
static gboolean close_grown(const TallyTiffPlace *place, GDALDatasetH dataset, GError **error) {
  const gboolean closed = close_written(dataset, NULL);
  g_autoptr(TallyDataset) page =
      tally_gdal_open_dataset((TallyGdalPage){place->path, 0}, GA_ReadOnly);
  const gboolean whole = closed && page && CPLGetLastErrorType() == CE_None;
  return whole || fail_as_cut_short(error);
}

/* A compressed page starts with no blocks. */
static const char *compression_options(TallyCompression compression) {
  return compression == TALLY_COMPRESSION_DEFLATE ? " COMPRESS=DEFLATE SPARSE_OK=YES"
         : compression == TALLY_COMPRESSION_ZSTD  ? " COMPRESS=ZSTD SPARSE_OK=YES"
                                                  : "";
}

/* Closing an empty page gives each block its place. Otherwise they would lie in the order of their
 * arrival, which depends on the memory and the device. */
static gboolean lay_out(const TallyTiffPlace *place, const TallyImageInfo *image, GError **error) {
  const size_t block_width = MIN(BLOCK, tally_round_up(image->width, 16)),
               block_height = MIN(BLOCK, tally_round_up(image->height, 16));
  const double bytes = (double)tally_round_up(image->width, block_width) *
                       (double)tally_round_up(image->height, block_height) *
                       (double)tally_pixel_size(image);
  if (!tally_check_room(place->path, bytes, error))
    return FALSE;
  g_autofree char *text = g_strdup_printf(
      "TILED=YES BLOCKXSIZE=%zu BLOCKYSIZE=%zu INTERLEAVE=BAND PHOTOMETRIC=MINISBLACK BIGTIFF=%s%s",
      block_width, block_height, bytes * place->pages > 3e9 ? "YES" : "NO",
      compression_options(place->compression));
  g_auto(GStrv) options = g_strsplit(text, " ", -1);
  CPLErrorReset();
  GDALDatasetH dataset =
      GDALCreate(GDALGetDriverByName("GTiff"), place->path, image->width, image->height,
                 image->bands, tally_gdal_type(image->type), options);
  return dataset ? close_grown(place, dataset, error) : tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
}

static GDALDatasetH reopen(const TallyTiffPlace *place, GError **error) {
  GDALDatasetH dataset = tally_gdal_open_dataset((TallyGdalPage){place->path, 0}, GA_Update);
  if (!dataset)
    tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
  return dataset;
}

/* NULL if there is none, or GDAL cannot open it. */
static GDALDatasetH open_input(const TallyTiffPlace *place) {
  GDALDatasetH input =
      place->input.path ? tally_gdal_open_dataset(place->input, GA_ReadOnly) : NULL;
  CPLErrorReset();
  return input;
}

/* Not part of laying out, where a nodata value would make GDAL fill every block with it. */
static gboolean describe(const TallyTiffPlace *place, const TallyOutputInfo *info, GError **error) {
  GDALDatasetH dataset = reopen(place, error);
  if (!dataset)
    return FALSE;
  allow_side_files(FALSE);
  label(dataset, info);
  allow_side_files(TRUE);
  g_autoptr(TallyDataset) input = open_input(place);
  tally_gdal_copy_location(place, input, dataset);
  tally_gdal_copy_resolution(place, input, dataset);
  CPLErrorReset();
  return close_grown(place, dataset, error);
}

/* The blocks are holes so far. Once they have their space, a disk that fills cannot lose one. */
static gboolean claim_space(const char *path, GError **error) {
  const int file = g_open(path, O_RDWR | O_CLOEXEC, 0);
  const int problem = file < 0 ? errno : posix_fallocate(file, 0, lseek(file, 0, SEEK_END));
  if (file >= 0)
    close(file);
  return !problem || tally_fail(error, TALLY_ERROR_OUTPUT, "%s", g_strerror(problem));
}

TallySink *tally_gdal_create(const TallyTiffPlace *place, const TallyOutputInfo *info,
                             const char *plain, GError **error) {
  const TallyTiffPlace blocks = {.path = plain ? plain : place->path, .pages = 1};
  if (!lay_out(place, &info->image, error) || !describe(place, info, error) ||
      (plain && !lay_out(&blocks, &info->image, error)) || !claim_space(blocks.path, error))
    return NULL;
  const Tiff tiff = {{.write = write_block}, reopen(&blocks, error), info->image.type};
  return tiff.dataset ? g_memdup2(&tiff, sizeof tiff) : NULL;
}

gboolean tally_gdal_finish(TallySink *sink, GError **error) {
  g_autofree Tiff *tiff = (Tiff *)sink;
  CPLErrorReset();
  return close_written(tiff->dataset, error);
}

/* Past GDAL's cache, which would choose their order. Its threads keep the order that they are
 * given. */
static gboolean copy_blocks(GDALRasterBandH from, GDALRasterBandH to, void *block) {
  for (int y = 0; y <= (GDALGetRasterBandYSize(from) - 1) / BLOCK; y++)
    for (int x = 0; x <= (GDALGetRasterBandXSize(from) - 1) / BLOCK; x++)
      if (GDALReadBlock(from, x, y, block) != CE_None || GDALWriteBlock(to, x, y, block) != CE_None)
        return FALSE;
  return TRUE;
}

/* See close_grown. The last block is the end of the file. */
static gboolean ends_whole(const char *path, void *block) {
  g_autoptr(TallyDataset) page = tally_gdal_open_dataset((TallyGdalPage){path, 0}, GA_ReadOnly);
  return page && GDALReadBlock(GDALGetRasterBand(page, GDALGetRasterCount(page)),
                               (GDALGetRasterXSize(page) - 1) / BLOCK,
                               (GDALGetRasterYSize(page) - 1) / BLOCK, block) == CE_None;
}

gboolean tally_gdal_compress(const char *plain, const char *path, int threads, GError **error) {
  g_autofree char *option = g_strdup_printf("NUM_THREADS=%d", threads);
  g_autoptr(TallyDataset) from = tally_gdal_open_dataset((TallyGdalPage){plain, 0}, GA_ReadOnly);
  GDALDatasetH to = from ? GDALOpenEx(path, GDAL_OF_RASTER | GDAL_OF_UPDATE, NULL,
                                      (const char *[]){option, NULL}, NULL)
                         : NULL;
  if (!to)
    return tally_gdal_fail(TALLY_ERROR_OUTPUT, error);
  g_autofree void *block = g_new(double, (size_t)BLOCK *BLOCK);
  gboolean copied = TRUE;
  for (int i = 1; copied && i <= GDALGetRasterCount(from); i++)
    copied = copy_blocks(GDALGetRasterBand(from, i), GDALGetRasterBand(to, i), block);
  return (close_written(to, NULL) && copied && ends_whole(path, block)) || fail_as_cut_short(error);
}

/* Not what describes the input's storage or statistics, nor its tags, which are there already. */
static void copy_items(GDALMajorObjectH from, GDALMajorObjectH to) {
  for (char **item = GDALGetMetadata(from, NULL); item && *item; item++) {
    g_auto(GStrv) parts = g_strsplit(*item, "=", 2);
    if (parts[0] && parts[1] &&
        !g_regex_match_simple("^(TIFFTAG_|EXIF_|STATISTICS_|NODATA_VALUES|OVR_)", parts[0],
                              G_REGEX_RAW, 0))
      GDALSetMetadataItem(to, parts[0], parts[1], NULL);
  }
}

static void copy_meaning(GDALDatasetH from, GDALDatasetH to) {
  copy_items(from, to);
  for (int i = 1; i <= MIN(GDALGetRasterCount(from), GDALGetRasterCount(to)); i++) {
    GDALRasterBandH original = GDALGetRasterBand(from, i), band = GDALGetRasterBand(to, i);
    const double scale = GDALGetRasterScale(original, NULL),
                 offset = GDALGetRasterOffset(original, NULL);
    copy_items(original, band);
    GDALSetDescription(band, GDALGetDescription(original));
    GDALSetRasterUnitType(band, GDALGetRasterUnitType(original));
    if (scale != 1 || offset != 0) {
      GDALSetRasterScale(band, scale);
      GDALSetRasterOffset(band, offset);
    }
  }
}

gboolean tally_gdal_locate(const TallyTiffPlace *place, gboolean same_values, const double *nodata,
                           GError **error) {
  g_autoptr(TallyDataset) input = open_input(place);
  GDALDatasetH dataset = reopen(place, error);
  if (!dataset)
    return FALSE;
  tally_gdal_copy_location(place, input, dataset);
  if (input && same_values)
    copy_meaning(input, dataset);
  for (int i = 1; nodata && i <= GDALGetRasterCount(dataset); i++)
    GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, i), *nodata);
  CPLErrorReset();
  return close_grown(place, dataset, error);
}
