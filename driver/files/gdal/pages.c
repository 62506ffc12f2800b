/* A later page of a TIFF as a file of its own, named PREFIX PATH/OFFSET. */
#include "driver/files/gdal/private.h"
#include "driver/files/tiff-view.h"

#define PREFIX "/vsitallypage/"

/* GDAL also asks for side files, whose names do not end in a number. */
static void *open_page(void *unused G_GNUC_UNUSED, const char *name, const char *access) {
  const char *slash = strrchr(name, '/');
  guint64 directory;
  if (!slash || strpbrk(access, "wa+") ||
      !g_ascii_string_to_unsigned(slash + 1, 10, 1, G_MAXINT64, &directory, NULL))
    return NULL;
  g_autofree char *path = g_strdup_printf("/%.*s", (int)(slash - name), name);
  return tally_tiff_view_open(path, directory);
}

static vsi_l_offset tell(void *view) {
  return tally_tiff_view_seek(view, 0, SEEK_CUR);
}

static int seek(void *view, vsi_l_offset offset, int whence) {
  return tally_tiff_view_seek(view, (int64_t)offset, whence) < 0 ? -1 : 0;
}

static size_t read_items(void *view, void *items, size_t size, size_t count) {
  const int64_t bytes = tally_tiff_view_read(view, items, size * count);
  return bytes > 0 ? (size_t)bytes / size : 0;
}

static int is_at_end(void *view) {
  return tell(view) >= tally_tiff_view_size(view);
}

static int close_page(void *view) {
  tally_tiff_view_close(view);
  return 0;
}

void tally_gdal_install_pages(void) {
  VSIInstallPluginHandler(PREFIX, &(VSIFilesystemPluginCallbacksStruct){
                                      .open = open_page,
                                      .tell = tell,
                                      .seek = seek,
                                      .read = read_items,
                                      .eof = is_at_end,
                                      .close = close_page,
                                  });
}

char *tally_gdal_page_name(TallyGdalPage page) {
  return page.directory
             ? g_strdup_printf(PREFIX "%s/%" G_GUINT64_FORMAT, page.path + 1, page.directory)
             : g_strdup(page.path);
}
