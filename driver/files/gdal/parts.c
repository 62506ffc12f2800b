/* The rasters within a netCDF, a GeoPackage or a Zarr. */
#include "driver/files/gdal/private.h"

/* GDAL's own limit, which also ends a circle of links. */
enum { DEEPEST_GROUP = 32 };

const char *tally_gdal_part_prefix(const char *path) {
  static const char *const prefixes[] = {"NETCDF", "GPKG", "ZARR", NULL};
  const char *format = tally_gdal_format_of(path);
  const char *const *prefix = prefixes;
  while (*prefix && g_ascii_strcasecmp(*prefix, format) != 0)
    prefix++;
  return *prefix;
}

static GDALGroupH open_zarr(const char *path) {
  g_autofree char *name = g_strdup_printf("ZARR:\"%s\"", path);
  g_autoptr(TallyDataset) store = GDALOpenEx(name, GDAL_OF_MULTIDIM_RASTER, NULL, NULL, NULL);
  return store ? GDALDatasetGetRootGroup(store) : NULL;
}

GDALDatasetH tally_gdal_open_zarr_array(const char *text) {
  g_auto(TallyRasterName) name = tally_raster_name_parse(text);
  g_autofree char *path = tally_path_in_zip(name.file, name.member);
  GDALGroupH root = name.part ? open_zarr(path) : NULL;
  GDALMDArrayH array = root ? GDALGroupOpenMDArrayFromFullname(root, name.part, NULL) : NULL;
  const size_t rank = array ? GDALMDArrayGetDimensionCount(array) : 0;
  GDALDatasetH dataset = rank >= 2 ? GDALMDArrayAsClassicDataset(array, rank - 1, rank - 2) : NULL;
  GDALMDArrayRelease(array);
  GDALGroupRelease(root);
  return dataset;
}

/* Coordinates and the bounds of cells may have two dimensions too, but are read only if named. */
static void add_part(GPtrArray *parts, const char *part) {
  if (!g_regex_match_simple("(^|/)(lat|lon|latitude|longitude|\\w+_(bnds|bounds))\\z", part,
                            G_REGEX_CASELESS | G_REGEX_RAW, 0))
    g_ptr_array_add(parts, g_strdup(part));
}

/* GDAL's own list would have coordinates and single slices too. */
static void add_arrays(GPtrArray *parts, GDALGroupH group, int depth) {
  char **names = GDALGroupGetMDArrayNames(group, NULL);
  for (char **name = names; name && *name; name++) {
    GDALMDArrayH array = GDALGroupOpenMDArray(group, *name, NULL);
    if (array && GDALMDArrayGetDimensionCount(array) >= 2)
      add_part(parts, GDALMDArrayGetFullName(array));
    GDALMDArrayRelease(array);
  }
  CSLDestroy(names);
  names = depth < DEEPEST_GROUP ? GDALGroupGetGroupNames(group, NULL) : NULL;
  for (char **name = names; name && *name; name++) {
    GDALGroupH inner = GDALGroupOpenGroup(group, *name, NULL);
    if (inner)
      add_arrays(parts, inner, depth + 1);
    GDALGroupRelease(inner);
  }
  CSLDestroy(names);
}

static void add_subdatasets(GPtrArray *parts, GDALDatasetH whole) {
  for (char **item = GDALGetMetadata(whole, "SUBDATASETS"); item && *item; item++)
    if (g_regex_match_simple("^SUBDATASET_\\d+_NAME=.*:", *item, G_REGEX_RAW, 0))
      add_part(parts, strrchr(*item, ':') + 1);
}

/* It is empty for a file that is itself one raster, and NULL for one that cannot be opened. */
static GPtrArray *list_parts(const char *prefix, const char *path) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
  CPLErrorReset();
  if (g_str_equal(prefix, "ZARR")) {
    GDALGroupH root = open_zarr(path);
    if (!root)
      return NULL;
    add_arrays(parts, root, 0);
    GDALGroupRelease(root);
  } else {
    g_autoptr(TallyDataset) whole = GDALOpenEx(path, GDAL_OF_RASTER, NULL, NULL, NULL);
    if (!whole)
      return NULL;
    add_subdatasets(parts, whole);
  }
  return g_steal_pointer(&parts);
}

static char *name_of_part(const char *prefix, const char *path, const char *part) {
  const gboolean needs_root = g_str_equal(prefix, "ZARR") && *part != '/';
  return g_strdup_printf("%s:\"%s\":%s%s", prefix, path, needs_root ? "/" : "", part);
}

static gboolean is_raster(const char *name) {
  g_autoptr(TallyDataset) dataset = tally_gdal_open_dataset((TallyGdalPage){name, 0}, GA_ReadOnly);
  return dataset && GDALGetRasterCount(dataset) > 0;
}

char *tally_gdal_choose_part(const TallyRasterName *name, const char *path, GError **error) {
  const char *prefix = tally_gdal_part_prefix(path);
  g_autofree char *chosen =
      prefix && name->part ? name_of_part(prefix, path, name->part) : g_strdup(path);
  if (!prefix && name->part) {
    tally_set_error(error, TALLY_ERROR_INPUT, _("It is not a netCDF, a GeoPackage or a Zarr"));
    return NULL;
  }
  if (!prefix || (name->part && is_raster(chosen)))
    return g_steal_pointer(&chosen);
  g_autoptr(GPtrArray) parts = list_parts(prefix, path);
  if ((!parts || parts->len == 0) && CPLGetLastErrorType() == CE_Failure) {
    tally_gdal_fail(TALLY_ERROR_INPUT, error);
    return NULL;
  }
  if (!name->part && parts && parts->len == 1)
    return name_of_part(prefix, path, parts->pdata[0]);
  if (!name->part && parts && parts->len == 0 && is_raster(path))
    return g_steal_pointer(&chosen);
  g_autofree char *file = g_build_filename(name->file, name->member, NULL);
  const char *quote = strchr(file, ':') ? "\"" : "";
  g_autofree char *start = g_strconcat(prefix, ":", quote, file, quote, ":", NULL);
  tally_gdal_fail_to_choose(parts, name->part, start, error);
  return NULL;
}
