#include "driver/files/gdal/private.h"

gboolean tally_gdal_fail(TallyErrorCode code, GError **error) {
  const char *message = CPLGetLastErrorMsg();
  return tally_fail(error, code, "%s",
                    *message ? message : _("It is not an image in a format that Tally reads"));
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
