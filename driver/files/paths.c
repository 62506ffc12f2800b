#include "driver/files/paths.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40, CHUNK_BYTES = 16384 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static char *resolve(const char *name, int links_left) {
  char *resolved = realpath(name, NULL);
  if (resolved)
    return resolved;
  if (errno == ELOOP)
    return g_canonicalize_filename(name, NULL);
  g_autofree char *folder = g_path_get_dirname(name);
  g_autofree char *base = g_path_get_basename(name);
  g_autofree char *real_folder = g_str_equal(folder, name) ? g_canonicalize_filename(folder, NULL)
                                                           : resolve(folder, links_left);
  g_autofree char *path = g_canonicalize_filename(base, real_folder);
  /* A link to a file that is yet to be made. One to a pipe leads to no name, but exists. */
  g_autofree char *link = links_left > 0 && !g_file_test(name, G_FILE_TEST_EXISTS)
                              ? g_file_read_link(path, NULL)
                              : NULL;
  if (!link)
    return g_steal_pointer(&path);
  g_autofree char *next =
      g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(real_folder, link, NULL);
  return resolve(next, links_left - 1);
}

char *tally_canonical_name(const char *name) {
  return resolve(name, MOST_LINKS);
}

gboolean tally_is_write_protected(const char *path) {
  GStatBuf file;
  return g_stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
         (!(file.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ||
          (g_access(path, W_OK) != 0 && errno == EACCES));
}

static FILE *open_regular(const char *path) {
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
}

static gboolean stream_begins_with(FILE *stream, FILE *start) {
  char found[CHUNK_BYTES], wanted[CHUNK_BYTES];
  while (!feof(start)) {
    const size_t size = fread(wanted, 1, sizeof wanted, start);
    if (ferror(start) || fread(found, 1, size, stream) != size || memcmp(found, wanted, size) != 0)
      return FALSE;
  }
  return TRUE;
}

gboolean tally_file_begins_with(const char *path, const char *start_path) {
  g_autoptr(FILE) stream = open_regular(path);
  g_autoptr(FILE) start = open_regular(start_path);
  return stream && start && stream_begins_with(stream, start);
}

gboolean tally_same_bytes(const char *path, const char *other_path) {
  GStatBuf file, other;
  return g_stat(path, &file) == 0 && g_stat(other_path, &other) == 0 &&
         file.st_size == other.st_size && tally_file_begins_with(path, other_path);
}

gboolean tally_file_begins_with_text(const char *path, const char *text) {
  g_autoptr(FILE) stream = open_regular(path);
  g_autoptr(FILE) start = fmemopen((char *)text, strlen(text), "r");
  return stream && start && stream_begins_with(stream, start);
}

gboolean tally_cannot_write(const char *name, const char *cause, GError **error) {
  return tally_fail(error, TALLY_ERROR_OUTPUT, _("Cannot write “%s”: %s"), name, cause);
}
