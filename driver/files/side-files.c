#include "driver/files/side-files.h"

#include "driver/files/paths.h"

/* What GDAL puts after a file's whole name. */
static const char *const endings[] = {".aux.xml", ".aux",     ".ovr",         ".ovr.aux.xml",
                                      ".msk",     ".msk.ovr", ".msk.aux.xml", NULL};

/* Without the dot, and empty if there is none. */
static const char *extension_in(const char *path) {
  const char *slash = strrchr(path, '/'), *dot = strrchr(slash ? slash : path, '.');
  return dot ? dot + 1 : "";
}

static char *stem_of(const char *path) {
  const size_t extension = strlen(extension_in(path));
  return g_strndup(path, strlen(path) - (extension ? extension + 1 : 0));
}

/* GDAL tries the ending in both cases. */
static void add_existing(GPtrArray *files, const char *start, const char *ending) {
  g_autofree char *lower = g_ascii_strdown(ending, -1);
  g_autofree char *upper = g_ascii_strup(ending, -1);
  for (const char *const *spelling = (const char *[]){lower, upper, NULL}; *spelling; spelling++) {
    g_autofree char *name = g_strconcat(start, *spelling, NULL);
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
      g_ptr_array_add(files, g_steal_pointer(&name));
  }
}

/* A TIFF's world file ends in .tfw, .tifw or .wld. */
static GStrv world_endings(const char *path) {
  g_autofree char *extension = g_ascii_strdown(extension_in(path), -1);
  const size_t length = strlen(extension);
  GStrv found = g_new0(char *, 4);
  found[0] = g_strdup(".wld");
  if (length >= 2)
    found[1] = g_strdup_printf(".%c%cw", extension[0], extension[length - 1]);
  if (length > 2)
    found[2] = g_strdup_printf(".%sw", extension);
  return found;
}

static GPtrArray *named_after(const char *path) {
  GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
  for (const char *const *ending = endings; *ending; ending++)
    add_existing(files, path, *ending);
  return files;
}

static GPtrArray *world_files(const char *path) {
  GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *stem = stem_of(path);
  g_auto(GStrv) world = world_endings(path);
  for (char **ending = world; *ending; ending++)
    add_existing(files, stem, *ending);
  return files;
}

gboolean tally_is_envi_header(const char *path) {
  return g_ascii_strcasecmp(extension_in(path), "hdr") == 0 &&
         tally_file_begins_with_text(path, "ENVI");
}

static void add_envi_header(GPtrArray *files, const char *start, const char *ending) {
  g_autofree char *header = g_strconcat(start, ending, NULL);
  if (tally_is_envi_header(header))
    g_ptr_array_add(files, g_steal_pointer(&header));
}

GPtrArray *tally_side_files_read(const char *path) {
  GPtrArray *files = named_after(path);
  g_autofree char *stem = stem_of(path);
  g_ptr_array_extend_and_steal(files, world_files(path));
  add_existing(files, stem, ".prj");
  for (const char *const *start = (const char *[]){stem, path, NULL}; *start; start++) {
    add_existing(files, *start, ".xmp");
    add_envi_header(files, *start, ".hdr");
    add_envi_header(files, *start, ".HDR");
  }
  return files;
}

static gboolean holds(GPtrArray *names, const char *name) {
  return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

/* photo.jgw serves photo.jpg and photo.jpeg, and photo.wld every picture called photo. If the
 * folder cannot be listed, any may be shared. */
static void leave_out_shared(GPtrArray *world, const char *path) {
  g_autoptr(GPtrArray) described = tally_side_files_read(path);
  g_autofree char *stem = stem_of(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *base = g_path_get_basename(stem);
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  if (!listing)
    g_ptr_array_set_size(world, 0);
  for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
    if (!g_str_has_prefix(entry, base) || g_str_has_suffix(entry, "~"))
      continue;
    g_autofree char *other = g_strconcat(stem, entry + strlen(base), NULL);
    if (g_str_equal(other, path) || holds(described, other))
      continue;
    g_autoptr(GPtrArray) others = world_files(other);
    for (guint i = world->len; i-- > 0;)
      if (holds(others, world->pdata[i]))
        g_ptr_array_remove_index(world, i);
  }
}

GPtrArray *tally_side_files_owned(const char *path) {
  GPtrArray *files = named_after(path);
  /* A world file with no picture yet was put there for the one to come. */
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return files;
  GPtrArray *world = world_files(path);
  if (world->len > 0)
    leave_out_shared(world, path);
  g_ptr_array_extend_and_steal(files, world);
  return files;
}

char *tally_side_file_renamed(const char *side_file, const char *path, const char *suffix) {
  return g_str_has_prefix(side_file, path) && side_file[strlen(path)] == '.'
             ? g_strconcat(path, suffix, side_file + strlen(path), NULL)
             : g_strconcat(side_file, suffix, NULL);
}
