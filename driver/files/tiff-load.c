/* libvips walks through every directory whenever it opens a TIFF. So it is shown a view of the file
 * in which the wanted page is the first and the last. */
#include "driver/files/tiff-load.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct {
  int descriptor;
  gboolean big_endian;
  int link_size;
  uint64_t directory, next_link; /* where the page's directory begins, and links to the next */
} View;

static uint64_t read_number(const View *view, uint64_t offset, int size) {
  uint8_t bytes[8];
  uint64_t number = 0;
  if (pread(view->descriptor, bytes, size, (off_t)offset) != size)
    return 0;
  for (int i = 0; i < size; i++)
    number = number << 8 | bytes[view->big_endian ? i : size - 1 - i];
  return number;
}

/* `bytes` are the file's from `start` to `end`, and may hold all, some or none of the link. */
static void replace_link(const View *view, uint8_t *bytes, uint64_t start, uint64_t end,
                         uint64_t link, uint64_t value) {
  for (int i = 0; i < view->link_size; i++, value >>= 8) {
    const uint64_t at = link + (view->big_endian ? view->link_size - 1 - i : i);
    if (at >= start && at < end)
      bytes[at - start] = (uint8_t)value;
  }
}

static gint64 read_view(VipsSourceCustom *source G_GNUC_UNUSED, void *bytes, gint64 wanted,
                        const View *view) {
  const uint64_t start = lseek(view->descriptor, 0, SEEK_CUR);
  const ssize_t size = read(view->descriptor, bytes, wanted);
  if (size > 0) {
    const uint64_t first_link = view->link_size;
    replace_link(view, bytes, start, start + size, first_link, view->directory);
    replace_link(view, bytes, start, start + size, view->next_link, 0);
  }
  return size;
}

static gint64 seek_view(VipsSourceCustom *source G_GNUC_UNUSED, gint64 offset, int whence,
                        const View *view) {
  return lseek(view->descriptor, offset, whence);
}

static void free_view(void *view) {
  close(((View *)view)->descriptor);
  g_free(view);
}

static VipsSourceCustom *open_view(const char *path, uint64_t directory) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    vips_error(NULL, "%s", g_strerror(errno));
    return NULL;
  }
  View *view = g_new(View, 1);
  *view = (View){.descriptor = descriptor, .directory = directory};
  view->big_endian = read_number(view, 0, 2) == TIFF_BIGENDIAN;
  const gboolean big = read_number(view, 2, 2) == TIFF_VERSION_BIG;
  const int count_size = big ? 8 : 2, entry_size = big ? 20 : 12;
  view->link_size = big ? 8 : 4;
  view->next_link = directory + count_size + entry_size * read_number(view, directory, count_size);

  VipsSourceCustom *source = vips_source_custom_new();
  g_object_set_data_full(G_OBJECT(source), "view", view, free_view);
  g_signal_connect(source, "read", G_CALLBACK(read_view), view);
  g_signal_connect(source, "seek", G_CALLBACK(seek_view), view);
  return source;
}

static VipsImage *load_slice(const char *path, const TallyTiffPage *page, VipsImage *first) {
  g_autoptr(VipsImage) bytes = vips_image_new_from_file_raw(
      path, page->width, page->height, page->samples * page->bits / 8, page->samples_offset);
  g_autoptr(VipsImage) samples = NULL;
  VipsImage *image = NULL;
  if (!bytes || vips_copy(bytes, &samples, "bands", page->samples, "format", first->BandFmt,
                          "interpretation", first->Type, NULL))
    return NULL;
  const gboolean inverted = page->photometric == PHOTOMETRIC_MINISWHITE && !page->floats;
  if ((page->swapped && !tally_vips_apply("byteswap", &samples)) ||
      (inverted && !tally_vips_apply("invert", &samples)) ||
      vips_insert(first, samples, &image, 0, 0, NULL)) /* which keeps the first's metadata */
    return NULL;
  return image;
}

VipsImage *tally_tiff_load(const char *path, const TallyTiffPage *page) {
  VipsSourceCustom *source = open_view(path, page->offset);
  if (!source)
    return NULL;
  g_autoptr(VipsImage) image = tally_vips_load("tiffload_source", "source", source, NULL);
  g_object_unref(source);
  return image && page->samples_offset ? load_slice(path, page, image) : g_steal_pointer(&image);
}
