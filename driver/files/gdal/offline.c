/* A VRT or a side file can name any source, so every way to the network is taken from GDAL. */
#include "driver/files/gdal/private.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <errno.h>
#include <ogr_srs_api.h>

void tally_gdal_refuse_remote(const char *name) {
  CPLError(CE_Failure, CPLE_OpenFailed, _("Tally reads local files only, not %s"), name);
}

static void *refuse_file(void *prefix, const char *rest, const char *access G_GNUC_UNUSED) {
  g_autofree char *name = g_strconcat(prefix, rest, NULL);
  tally_gdal_refuse_remote(name);
  errno = EACCES;
  return NULL;
}

static void close_file_system(const char *prefix) {
  const VSIFilesystemPluginCallbacksStruct refusal = {.pUserData = (void *)g_intern_string(prefix),
                                                      .open = refuse_file};
  VSIInstallPluginHandler(refusal.pUserData, &refusal);
}

/* GDAL fetches a coordinate system that is given as a URL. */
static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options G_GNUC_UNUSED,
                                   GDALProgressFunc progress G_GNUC_UNUSED,
                                   void *progress_data G_GNUC_UNUSED,
                                   CPLHTTPFetchWriteFunc write G_GNUC_UNUSED,
                                   void *write_data G_GNUC_UNUSED, void *unused G_GNUC_UNUSED) {
  tally_gdal_refuse_remote(url);
  CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup(CPLGetLastErrorMsg());
  return result;
}

static gboolean stays_local(const char *driver) {
  /* A GeoPackage's tiles may be WebP. */
  static const char *const kept[] = {"GTiff", "VRT",  "JP2OpenJPEG", "PNG",  "JPEG", "WEBP",
                                     "HFA",   "ENVI", "GPKG",        "Zarr", NULL};
  return g_strv_contains(kept, driver) ||
         (g_str_equal(driver, "netCDF") && tally_netcdf_is_guarded());
}

void tally_gdal_go_offline(void) {
  for (int i = GDALGetDriverCount() - 1; i >= 0; i--) {
    GDALDriverH driver = GDALGetDriver(i);
    if (!stays_local(GDALGetDriverShortName(driver))) {
      GDALDeregisterDriver(driver);
      GDALDestroyDriver(driver);
    }
  }
  /* A zip is itself opened through these, so it can only be a local one. */
  char **prefixes = VSIGetFileSystemsPrefixes();
  for (char **prefix = prefixes; *prefix; prefix++)
    if (!g_str_equal(*prefix, "/vsimem/") && !g_str_equal(*prefix, "/vsizip/"))
      close_file_system(*prefix);
  CSLDestroy(prefixes);
  close_file_system("/vsicurl?"); /* which GDAL leaves out of its list */
  CPLHTTPSetFetchCallback(refuse_fetch, NULL);
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption("PROJ_NETWORK", "OFF");
  OSRSetPROJEnableNetwork(FALSE);
}
