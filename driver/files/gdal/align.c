/* Masks and maps that are georeferenced to another grid than their input. */
#include "driver/files/gdal/private.h"

#include <cpl_conv.h>
#include <gdal_alg.h>
#include <gdalwarper.h>
#include <math.h>
#include <ogr_srs_api.h>

#define PIXEL_TOLERANCE 0.01

/* GDAL 3.6 swaps the axes of a Zarr's coordinate system. One given as text has x first. */
static void *transformer_between(GDALDatasetH map, GDALDatasetH input) {
  char **options = NULL;
  if (*GDALGetProjectionRef(map) && *GDALGetProjectionRef(input)) {
    options = CSLSetNameValue(options, "SRC_SRS", GDALGetProjectionRef(map));
    options = CSLSetNameValue(options, "DST_SRS", GDALGetProjectionRef(input));
  }
  void *transformer = GDALCreateGenImgProjTransformer2(map, input, options);
  CSLDestroy(options);
  return transformer;
}

static gboolean corners_agree(GDALDatasetH map, GDALDatasetH input, void *transformer) {
  const double width = GDALGetRasterXSize(input), height = GDALGetRasterYSize(input);
  if (GDALGetRasterXSize(map) != width || GDALGetRasterYSize(map) != height)
    return FALSE;
  const double corners[4][2] = {{0, 0}, {width, 0}, {0, height}, {width, height}};
  for (int i = 0; i < 4; i++) {
    double x = corners[i][0], y = corners[i][1], z = 0;
    int found;
    GDALGenImgProjTransform(transformer, TRUE, 1, &x, &y, &z, &found);
    if (!found || hypot(x - corners[i][0], y - corners[i][1]) > PIXEL_TOLERANCE)
      return FALSE;
  }
  return TRUE;
}

static gboolean has_transform(GDALDatasetH dataset) {
  double transform[6];
  return GDALGetGeoTransform(dataset, transform) == CE_None;
}

TallyGridMatch tally_gdal_compare_grids(TallyGdalPage map_page, TallyGdalPage input_page) {
  g_autoptr(TallyDataset) map = tally_gdal_open_dataset(map_page, GA_ReadOnly);
  g_autoptr(TallyDataset) input = tally_gdal_open_dataset(input_page, GA_ReadOnly);
  void *transformer = map && input ? transformer_between(map, input) : NULL;
  if (!transformer)
    return TALLY_UNKNOWN_GRID;
  const gboolean same = corners_agree(map, input, transformer);
  GDALDestroyGenImgProjTransformer(transformer);
  if (same)
    return TALLY_SAME_GRID;
  /* Control points give only an estimate, which must not move a mask that was drawn on the scene.
   */
  return has_transform(map) && has_transform(input) ? TALLY_OTHER_GRID : TALLY_UNKNOWN_GRID;
}

static GDALDatasetH warp(GDALDatasetH map, GDALDatasetH input) {
  double transform[6];
  GDALGetGeoTransform(input, transform);
  GDALWarpOptions *options = GDALCreateWarpOptions();
  options->hSrcDS = map;
  options->eResampleAlg = GRA_NearestNeighbour;
  options->pfnTransformer = GDALGenImgProjTransform;
  options->pTransformerArg = transformer_between(map, input);
  GDALWarpInitDefaultBandMapping(options, GDALGetRasterCount(map));
  int has_nodata;
  const double nodata = GDALGetRasterNoDataValue(GDALGetRasterBand(map, 1), &has_nodata);
  if (has_nodata)
    GDALWarpInitDstNoDataReal(options, nodata);
  options->papszWarpOptions = CSLSetNameValue(NULL, "INIT_DEST", has_nodata ? "NO_DATA" : "0");
  GDALDatasetH warped = options->pTransformerArg
                            ? GDALCreateWarpedVRT(map, GDALGetRasterXSize(input),
                                                  GDALGetRasterYSize(input), transform, options)
                            : NULL;
  GDALDestroyWarpOptions(options);
  return warped;
}

TallySource *tally_gdal_open_aligned(TallyGdalPage map_page, TallyGdalPage input_page,
                                     TallyGdalReading reading, GError **error) {
  g_autoptr(TallyDataset) input = tally_gdal_open_dataset(input_page, GA_ReadOnly);
  GDALDatasetH map = input ? tally_gdal_open_dataset(map_page, GA_ReadOnly) : NULL;
  GDALDatasetH warped = map ? warp(map, input) : NULL;
  if (map)
    GDALReleaseDataset(map); /* the warped one holds it from here */
  return tally_gdal_source_of(warped, reading, error);
}
