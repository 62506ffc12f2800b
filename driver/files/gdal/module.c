#include "driver/files/gdal/private.h"

#include <cpl_conv.h>
#include <gmodule.h>

enum { CACHE_BYTES = 64 << 20 };

static gboolean knows(const char *path) {
  return GDALIdentifyDriver(path, NULL) != NULL;
}

G_MODULE_EXPORT const TallyGdal *tally_gdal_entry(void) {
  static const TallyGdal functions = {
      .knows = knows,
      .find_file = tally_gdal_find_file,
      .member_kind = tally_gdal_member_kind,
      .unpack = tally_gdal_unpack,
      .choose_part = tally_gdal_choose_part,
      .open = tally_gdal_open,
      .is_located = tally_gdal_is_located,
      .compare_grids = tally_gdal_compare_grids,
      .open_aligned = tally_gdal_open_aligned,
      .create = tally_gdal_create,
      .finish = tally_gdal_finish,
      .compress = tally_gdal_compress,
      .locate = tally_gdal_locate,
      .list_files = tally_gdal_list_files,
  };
  CPLSetErrorHandler(CPLQuietErrorHandler);
  GDALAllRegister();
  tally_gdal_go_offline();
  tally_gdal_install_pages();
  GDALSetCacheMax64(CACHE_BYTES);
  /* By default a damaged JPEG strip is only a warning, and every open lists its whole folder. */
  CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
  CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE");
  return &functions;
}
