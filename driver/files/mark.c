#include "driver/files/mark.h"

#include "driver/files/tags.h"
#include "driver/files/tiff.h"

#include <stdio.h>

static gboolean names_tally(const void *bytes, size_t size) {
  return g_strstr_len(bytes, (gssize)size, TALLY_MARK_NAMESPACE) != NULL;
}

static gboolean text_has_mark(const char *path) {
  char start[256];
  FILE *file = fopen(path, "rbe");
  if (!file)
    return FALSE;
  const size_t size = fread(start, 1, sizeof start, file);
  (void)fclose(file);
  return names_tally(start, size);
}

/* Exiv2 does not read BigTIFF. */
static gboolean tiff_has_mark(const char *path) {
  g_autoptr(TIFF) tiff = tally_tiff_open_page(path, &(TallyTiffPage){0});
  uint32_t size;
  void *packet;
  return tiff && TIFFGetField(tiff, TIFFTAG_XMLPACKET, &size, &packet) && names_tally(packet, size);
}

gboolean tally_has_mark(const char *path) {
  if (text_has_mark(path))
    return TRUE;
  if (vips_foreign_is_a("tiffload", path))
    return tiff_has_mark(path);
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = tally_tags_lock();
  g_autoptr(GExiv2Metadata) tags = tally_tags_of_file(path);
  return tags && gexiv2_metadata_try_has_tag(tags, TALLY_MARK_TAG, NULL);
}
