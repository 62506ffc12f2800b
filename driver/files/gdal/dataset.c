/* Opening a dataset, the same in each version of GDAL. */
#define _LARGEFILE64_SOURCE /* for VSIStatBufL */
#include "driver/files/gdal/private.h"

/* GDAL takes a short ENVI file for a sparse one, and reads zeros beyond its end. */
static gboolean is_short_envi(GDALDatasetH dataset, const char *path) {
  VSIStatBufL file;
  if (!g_str_equal(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "ENVI") ||
      GDALGetRasterCount(dataset) == 0 || VSIStatL(path, &file) != 0)
    return FALSE;
  const char *skipped = GDALGetMetadataItem(dataset, "header_offset", "ENVI");
  const double samples = (double)GDALGetRasterXSize(dataset) * GDALGetRasterYSize(dataset) *
                         GDALGetRasterCount(dataset);
  const int size = GDALGetDataTypeSizeBytes(GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)));
  return (double)file.st_size < (skipped ? g_ascii_strtod(skipped, NULL) : 0) + samples * size;
}

GDALDatasetH tally_gdal_open_dataset(TallyGdalPage page, GDALAccess access) {
  g_autofree char *name = tally_gdal_page_name(page);
  const unsigned flags =
      GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR | (access == GA_Update ? GDAL_OF_UPDATE : 0);
  CPLErrorReset();
  g_autoptr(TallyDataset) dataset = page.directory || GDALIdentifyDriver(name, NULL)
                                        ? GDALOpenEx(name, flags, NULL, NULL, NULL)
                                        : NULL;
  /* GDAL 3.6 opens only one slice of a Zarr's array this way. */
  if (g_str_has_prefix(name, "ZARR:") && (!dataset || GDALGetRasterCount(dataset) == 0))
    return tally_gdal_open_zarr_array(name);
  if (!dataset || !is_short_envi(dataset, name))
    return g_steal_pointer(&dataset);
  CPLError(CE_Failure, CPLE_OpenFailed, "%s", _("It is truncated or damaged"));
  return NULL;
}
