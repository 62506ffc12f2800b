#include "common/text.h"
#include "driver/files/gdal/private.h"

#include <cpl_conv.h>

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
  GDALSetGCPs2(to, count, points, GDALGetGCPSpatialRef(from));
}

/* Sets `key` to (its value in `from` − offset)/scale, if it has one. */
static void rescale_item(GDALDatasetH from, GDALDatasetH to, const char *domain, const char *key,
                         double offset, double scale) {
  const char *text = GDALGetMetadataItem(from, key, domain);
  if (text)
    GDALSetMetadataItem(to, key, tally_number_text((CPLAtof(text) - offset) / scale).text, domain);
}

static void set_transform(GDALDatasetH to, double whole[6], const TallyOutputInfo *info) {
  double moved[6] = {0, whole[1] * info->step, whole[2] * info->step,
                     0, whole[4] * info->step, whole[5] * info->step};
  GDALApplyGeoTransform(whole, corner(info->origin_x, info->step),
                        corner(info->origin_y, info->step), &moved[0], &moved[3]);
  GDALSetGeoTransform(to, moved);
}

static void copy_sensor_model(GDALDatasetH from, GDALDatasetH to, const TallyOutputInfo *info) {
  if (GDALGetMetadata(from, "RPC")) {
    GDALSetMetadata(to, GDALGetMetadata(from, "RPC"), "RPC");
    rescale_item(from, to, "RPC", "SAMP_OFF", info->origin_x, info->step);
    rescale_item(from, to, "RPC", "LINE_OFF", info->origin_y, info->step);
    rescale_item(from, to, "RPC", "SAMP_SCALE", 0, info->step);
    rescale_item(from, to, "RPC", "LINE_SCALE", 0, info->step);
  }
}

static void copy_resolution(GDALDatasetH from, GDALDatasetH to, const TallyOutputInfo *info) {
  rescale_item(from, to, NULL, "TIFFTAG_XRESOLUTION", 0, info->step);
  rescale_item(from, to, NULL, "TIFFTAG_YRESOLUTION", 0, info->step);
  rescale_item(from, to, NULL, "TIFFTAG_RESOLUTIONUNIT", 0, 1);
}

void tally_gdal_copy_location(const TallyTiffPlace *place, const TallyOutputInfo *info,
                              GDALDatasetH to) {
  GDALDatasetH from =
      place->input ? tally_gdal_open_dataset(place->input, place->input_directory, GA_ReadOnly)
                   : NULL;
  double transform[6];
  if (from && GDALGetGeoTransform(from, transform) == CE_None) {
    set_transform(to, transform, info);
    GDALSetSpatialRef(to, GDALGetSpatialRef(from));
  } else if (from && GDALGetGCPCount(from) > 0) {
    copy_control_points(from, to, info);
  } else if (place->is_part) { /* north up, as gdalbuildvrt demands */
    set_transform(to, (double[]){0, 1, 0, 0, 0, -1}, info);
  }
  if (from) {
    copy_sensor_model(from, to, info);
    copy_resolution(from, to, info);
    GDALClose(from);
  }
  CPLErrorReset(); /* an input that GDAL cannot open has no place */
}
