#include "driver/files/gdal/private.h"

gboolean tally_gdal_fail(TallyErrorCode code, GError **error) {
  const char *message = CPLGetLastErrorMsg();
  return tally_fail(error, code, "%s",
                    *message ? message : _("It is not an image in a format that Tally reads"));
}

static char *list_of(const GPtrArray *names) {
  enum { MOST_LISTED = 40 }; /* a few lines of a terminal */
  GString *list = g_string_new(NULL);
  for (guint i = 0; i < MIN(names->len, MOST_LISTED); i++)
    g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
  g_string_append(list, names->len > MOST_LISTED ? ", …" : "");
  return g_string_free(list, FALSE);
}

gboolean tally_gdal_fail_to_choose(const GPtrArray *rasters, const char *wanted, const char *start,
                                   GError **error) {
  if (!rasters || rasters->len == 0)
    return wanted ? tally_fail(error, TALLY_ERROR_INPUT, _("It has no raster “%s”"), wanted)
                  : tally_fail(error, TALLY_ERROR_INPUT, _("It has no raster"));
  g_autofree char *list = list_of(rasters);
  return wanted ? tally_fail(error, TALLY_ERROR_INPUT, _("It has no raster “%s”. It has: %s"),
                             wanted, list)
                : tally_fail(error, TALLY_ERROR_INPUT,
                             _("It has %u rasters: %s. Name one, as in “%s%s”"), rasters->len, list,
                             start, (char *)rasters->pdata[0]);
}

const char *tally_gdal_format_of(const char *path) {
  GDALDriverH driver = GDALIdentifyDriver(path, NULL);
  return driver ? GDALGetDriverShortName(driver) : "";
}

GDALDataType tally_gdal_type(TallySampleType type) {
  static const GDALDataType types[] = {GDT_Byte,   GDT_Byte,  GDT_UInt16,  GDT_Int16,
                                       GDT_UInt32, GDT_Int32, GDT_Float32, GDT_Float64};
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 7, 0)
  if (type == TALLY_I8)
    return GDT_Int8;
#endif
  return types[type];
}
