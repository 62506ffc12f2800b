#include "driver/files/raster-name.h"

#include <string.h>

#define ZIP_PREFIX "/vsizip/"

/* The whole match and then each group, or NULL. */
static GStrv match(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex =
      g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GMatchInfo) found = NULL;
  return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch_all(found) : NULL;
}

gboolean tally_is_zarr(const char *folder) {
  static const char *const markers[] = {".zgroup", ".zarray", ".zmetadata", "zarr.json", NULL};
  for (const char *const *marker = markers; *marker; marker++) {
    g_autofree char *path = g_build_filename(folder, *marker, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return TRUE;
  }
  return FALSE;
}

/* FORMAT:"FILE":PART, where a shell usually takes the quotes away. */
static void split_part(TallyRasterName *name, const char *text) {
  g_auto(GStrv) groups =
      match("^(NETCDF|GPKG|ZARR):(?|\"([^\"]+)\"|((?:[^:]|:(?=//))+))(?::(.*))?\\z", text);
  name->file = g_strdup(groups ? groups[2] : text);
  name->part = groups && groups[3] && *groups[3] ? g_strdup(groups[3]) : NULL;
}

static void set_zip(TallyRasterName *name, char *zip, const char *member) {
  name->member = g_strdup(member + strspn(member, "/"));
  g_free(name->file);
  name->file = zip;
}

/* /vsizip/{FILE}/MEMBER, or FILE.zip/MEMBER with or without the prefix. */
static void split_zip(TallyRasterName *name) {
  g_auto(GStrv) braced = match("^" ZIP_PREFIX "\\{(.+?)\\}(/.*|)\\z", name->file);
  if (braced) {
    set_zip(name, g_strdup(braced[1]), braced[2] ? braced[2] : "");
    return;
  }
  const gboolean prefixed =
      g_str_has_prefix(name->file, ZIP_PREFIX) && !g_str_has_prefix(name->file, ZIP_PREFIX "vsi");
  const char *path = name->file + (prefixed ? strlen(ZIP_PREFIX) : 0);
  g_autofree char *lower = g_ascii_strdown(path, -1);
  for (const char *end = lower; (end = strstr(end, ".zip"));) {
    end += strlen(".zip");
    g_autofree char *zip = g_strndup(path, end - lower);
    if ((!*end || *end == '/') && !g_file_test(zip, G_FILE_TEST_IS_DIR)) {
      set_zip(name, g_steal_pointer(&zip), path + (end - lower));
      return;
    }
  }
}

static void drop_final_slashes(char *path) {
  for (size_t length = strlen(path); length > 1 && path[length - 1] == '/'; length--)
    path[length - 1] = '\0';
}

/* An array's folder lies within its store, which has the coordinates. */
static void climb_to_top_of_zarr(TallyRasterName *name) {
  drop_final_slashes(name->file);
  for (;;) {
    g_autofree char *above = g_path_get_dirname(name->file);
    g_autofree char *base = g_path_get_basename(name->file);
    if (strchr("./", *base) || !tally_is_zarr(above))
      return;
    g_autofree char *below = name->part;
    name->part = g_build_filename(base, below, NULL);
    g_free(name->file);
    name->file = g_steal_pointer(&above);
  }
}

TallyRasterName tally_raster_name_parse(const char *text) {
  TallyRasterName name = {0};
  if (g_file_test(text, G_FILE_TEST_EXISTS))
    name.file = g_strdup(text);
  else
    split_part(&name, text);
  split_zip(&name);
  if (name.member)
    drop_final_slashes(name.member);
  else if (tally_is_zarr(name.file))
    climb_to_top_of_zarr(&name);
  return name;
}

void tally_raster_name_clear(TallyRasterName *name) {
  g_free(name->file);
  g_free(name->member);
  g_free(name->part);
}

gboolean tally_raster_name_is_remote(const TallyRasterName *name) {
  return (g_str_has_prefix(name->file, "/vsi") || strstr(name->file, "://")) &&
         !g_file_test(name->file, G_FILE_TEST_EXISTS);
}

char *tally_path_in_zip(const char *file, const char *member) {
  if (!member)
    return g_strdup(file);
  /* GDAL finds the end of a name by its extension, or else by braces. */
  g_auto(GStrv) plain = match("\\.zip\\z", file);
  return g_strconcat(ZIP_PREFIX, plain ? "" : "{", file, plain ? "" : "}", *member ? "/" : "",
                     member, NULL);
}
