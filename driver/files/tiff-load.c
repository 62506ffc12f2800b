#include "driver/files/tiff-load.h"

#include "driver/files/tiff-view.h"

#include <errno.h>

static gint64 read_view(VipsSourceCustom *source G_GNUC_UNUSED, void *bytes, gint64 wanted,
                        void *view) {
  return tally_tiff_view_read(view, bytes, wanted);
}

static gint64 seek_view(VipsSourceCustom *source G_GNUC_UNUSED, gint64 offset, int whence,
                        void *view) {
  return tally_tiff_view_seek(view, offset, whence);
}

static VipsSourceCustom *open_view(const char *path, uint64_t directory) {
  TallyTiffView *view = tally_tiff_view_open(path, directory);
  if (!view) {
    vips_error(NULL, "%s", g_strerror(errno));
    return NULL;
  }
  VipsSourceCustom *source = vips_source_custom_new();
  g_object_set_data_full(G_OBJECT(source), "view", view, (GDestroyNotify)tally_tiff_view_close);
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
