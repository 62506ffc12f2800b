#include "driver/files/gdal/private.h"

#include <cpl_conv.h>
#include <errno.h>
#include <gmodule.h>

enum { CACHE_BYTES = 64 << 20 };

static void *refuse_file(void *prefix, const char *name, const char *access G_GNUC_UNUSED) {
  CPLError(CE_Failure, CPLE_OpenFailed, _("Tally reads local files only, not %s%s"),
           (const char *)prefix, name);
  errno = EACCES;
  return NULL;
}

/* A VRT can name any source, so the network and the drivers that reach it are taken away. */
static void allow_local_files_only(void) {
  static const char *const kept[] = {"GTiff", "VRT", "JP2OpenJPEG", "PNG",
                                     "JPEG",  "HFA", "ENVI",        NULL};
  for (int i = GDALGetDriverCount() - 1; i >= 0; i--) {
    GDALDriverH driver = GDALGetDriver(i);
    if (!g_strv_contains(kept, GDALGetDriverShortName(driver))) {
      GDALDeregisterDriver(driver);
      GDALDestroyDriver(driver);
    }
  }
  char **prefixes = VSIGetFileSystemsPrefixes();
  for (char **prefix = prefixes; *prefix; prefix++) {
    const VSIFilesystemPluginCallbacksStruct refusal = {
        .pUserData = (void *)g_intern_string(*prefix), .open = refuse_file};
    if (!g_str_equal(*prefix, "/vsimem/"))
      VSIInstallPluginHandler(refusal.pUserData, &refusal);
  }
  CSLDestroy(prefixes);
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption("PROJ_NETWORK", "OFF");
}

static void add_files_of(const char *path, GHashTable *files) {
  GDALDatasetH dataset = tally_gdal_open_dataset((TallyGdalPage){path, 0}, GA_ReadOnly);
  char **list = dataset ? GDALGetFileList(dataset) : NULL;
  GDALClose(dataset);
  for (char **file = list; file && *file; file++) {
    char *real = realpath(*file, NULL);
    if (real && g_hash_table_add(files, real) &&
        GDALIdentifyDriver(real, NULL) == GDALGetDriverByName("VRT"))
      add_files_of(*file, files);
  }
  CSLDestroy(list);
}

static GStrv list_files(const char *path) {
  g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
  add_files_of(path, files);
  g_autofree char **borrowed = (char **)g_hash_table_get_keys_as_array(files, NULL);
  return g_strdupv(borrowed);
}

static gboolean knows(const char *path) {
  return GDALIdentifyDriver(path, NULL) != NULL;
}

G_MODULE_EXPORT const TallyGdal *tally_gdal_entry(void) {
  static const TallyGdal functions = {
      .knows = knows,
      .open = tally_gdal_open,
      .is_located = tally_gdal_is_located,
      .compare_grids = tally_gdal_compare_grids,
      .open_aligned = tally_gdal_open_aligned,
      .create = tally_gdal_create,
      .finish = tally_gdal_finish,
      .compress = tally_gdal_compress,
      .locate = tally_gdal_locate,
      .list_files = list_files,
  };
  CPLSetErrorHandler(CPLQuietErrorHandler);
  GDALAllRegister();
  allow_local_files_only();
  tally_gdal_install_pages();
  GDALSetCacheMax64(CACHE_BYTES);
  /* By default a damaged JPEG strip is only a warning, and every open lists its whole folder. */
  CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
  CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE");
  return &functions;
}
