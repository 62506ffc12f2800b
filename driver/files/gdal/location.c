#include "common/base/text.h"
#include "driver/files/gdal/private.h"

#include <cpl_conv.h>

static void copy_control_points(const TallyTiffPlace *place, GDALDatasetH from, GDALDatasetH to) {
  const int count = GDALGetGCPCount(from);
  g_autofree GDAL_GCP *points = g_memdup2(GDALGetGCPs(from), count * sizeof *points);
  double to_result[6];
  if (!GDALInvGeoTransform((double *)place->to_input, to_result))
    return;
  for (GDAL_GCP *point = points; point < points + count; point++)
    GDALApplyGeoTransform(to_result, point->dfGCPPixel, point->dfGCPLine, &point->dfGCPPixel,
                          &point->dfGCPLine);
  GDALSetGCPs2(to, count, points, GDALGetGCPSpatialRef(from));
}

/* Sets `key` to (its value in `from` − offset)/scale, if it has one. */
static void rescale_item(GDALDatasetH from, GDALDatasetH to, const char *domain, const char *key,
                         double offset, double scale) {
  const char *text = GDALGetMetadataItem(from, key, domain);
  if (text)
    GDALSetMetadataItem(to, key, tally_number_text((CPLAtof(text) - offset) / scale).text, domain);
}

static void set_transform(const TallyTiffPlace *place, const double whole[6], GDALDatasetH to) {
  double moved[6];
  GDALComposeGeoTransforms(place->to_input, whole, moved);
  GDALSetGeoTransform(to, moved);
}

static void copy_sensor_model(const TallyTiffPlace *place, GDALDatasetH from, GDALDatasetH to) {
  const double *to_input = place->to_input, step = to_input[1];
  if (!GDALGetMetadata(from, "RPC"))
    return;
  if (to_input[2] != 0) {
    g_ptr_array_add(place->warnings,
                    g_strdup(_("The RPC georeferencing cannot be turned, and is left out")));
    return;
  }
  /* It counts from the first pixel's centre. */
  const double to_centre = (step - 1) / 2;
  GDALSetMetadata(to, GDALGetMetadata(from, "RPC"), "RPC");
  rescale_item(from, to, "RPC", "SAMP_OFF", to_input[0] + to_centre, step);
  rescale_item(from, to, "RPC", "LINE_OFF", to_input[3] + to_centre, step);
  rescale_item(from, to, "RPC", "SAMP_SCALE", 0, step);
  rescale_item(from, to, "RPC", "LINE_SCALE", 0, step);
}

void tally_gdal_copy_resolution(const TallyTiffPlace *place, GDALDatasetH from, GDALDatasetH to) {
  const double step = place->to_input[1];
  if (place->dpi > 0) {
    GDALSetMetadataItem(to, "TIFFTAG_XRESOLUTION", tally_number_text(place->dpi / step).text, NULL);
    GDALSetMetadataItem(to, "TIFFTAG_YRESOLUTION", tally_number_text(place->dpi / step).text, NULL);
    GDALSetMetadataItem(to, "TIFFTAG_RESOLUTIONUNIT", "2", NULL);
  } else if (from) {
    rescale_item(from, to, NULL, "TIFFTAG_XRESOLUTION", 0, step);
    rescale_item(from, to, NULL, "TIFFTAG_YRESOLUTION", 0, step);
    const char *unit = GDALGetMetadataItem(from, "TIFFTAG_RESOLUTIONUNIT", NULL);
    if (unit)
      GDALSetMetadataItem(to, "TIFFTAG_RESOLUTIONUNIT", unit, NULL);
  }
}

void tally_gdal_copy_location(const TallyTiffPlace *place, GDALDatasetH from, GDALDatasetH to) {
  double transform[6];
  if (from && GDALGetGeoTransform(from, transform) == CE_None) {
    set_transform(place, transform, to);
    GDALSetSpatialRef(to, GDALGetSpatialRef(from));
  } else if (from && GDALGetGCPCount(from) > 0) {
    copy_control_points(place, from, to);
  } else if (place->is_part) { /* north up, as gdalbuildvrt demands */
    set_transform(place, (double[]){0, 1, 0, 0, 0, -1}, to);
  }
  if (from && GDALGetMetadata(from, "GEOLOCATION") &&
      GDALGetGeoTransform(from, transform) != CE_None)
    g_ptr_array_add(place->warnings,
                    g_strdup(_("Its coordinates form no regular grid, and are left out")));
  if (from)
    copy_sensor_model(place, from, to);
}

gboolean tally_gdal_is_located(TallyGdalPage page) {
  g_autoptr(TallyDataset) dataset = tally_gdal_open_dataset(page, GA_ReadOnly);
  double transform[6];
  return dataset && (GDALGetGeoTransform(dataset, transform) == CE_None ||
                     GDALGetGCPCount(dataset) > 0 || GDALGetMetadata(dataset, "RPC"));
}
