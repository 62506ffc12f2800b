#include "plugins/folders/jpeg-segments.h"

#include "common/i18n.h"

/* The start of a JFIF file. */
typedef struct {
  guint8 start_of_image[2], marker[2], length[2];
  char name[5];
  guint8 version[2], unit, across[2], down[2], thumbnail_size[2];
} Head;

gboolean tally_survey_jpeg(const TallyOriginal *original, GError **error) {
  enum {
    MARKER = 0xFF,
    FIRST_FRAME = 0xC0,
    LAST_FRAME = 0xC2,
    PROFILE = 0xE2,
    START_OF_SCAN = 0xDA,
    END_OF_IMAGE = 0xD9
  };
  enum { FRAME_BANDS = 9, LONGEST_READ = 16 };
  size_t size, at = 2;
  const guint8 *data = g_bytes_get_data(original->bytes, &size);
  gboolean inks = FALSE, has_profile = FALSE;
  /* Segments are skipped, since a thumbnail in one has an end of its own. */
  while (at + LONGEST_READ <= size && data[at] == MARKER && data[at + 1] != START_OF_SCAN) {
    const int type = data[at + 1];
    inks |= type >= FIRST_FRAME && type <= LAST_FRAME && data[at + FRAME_BANDS] == 4;
    has_profile |=
        type == PROFILE && memcmp(data + at + 4, "ICC_PROFILE", sizeof "ICC_PROFILE") == 0;
    at += type == MARKER ? 1 : 2 + (size_t)data[at + 2] * 256 + data[at + 3];
  }
  if (inks && !has_profile)
    return tally_leave_to_driver(error, _("GIMP would misread its colours"));
  for (; at + 2 <= size; at++)
    if (data[at] == MARKER && data[at + 1] == END_OF_IMAGE)
      return TRUE;
  return tally_refuse_truncated(error);
}

static gboolean is_jfif(const Head *head, size_t size) {
  return size >= sizeof *head && memcmp(head->name, "JFIF", sizeof head->name) == 0;
}

gboolean tally_copy_jpeg_resolution(const TallyOriginal *original, const char *path,
                                    GError **error) {
  size_t kept_size, size;
  const Head *kept = g_bytes_get_data(original->bytes, &kept_size);
  g_autofree char *bytes = NULL;
  if (!g_file_get_contents(path, &bytes, &size, error))
    return FALSE;
  Head *made = (Head *)bytes;
  if (!is_jfif(made, size))
    return TRUE;
  if (is_jfif(kept, kept_size)) {
    const gboolean transposed = tally_is_transposed(original);
    made->unit = kept->unit;
    memcpy(made->across, transposed ? kept->down : kept->across, sizeof made->across);
    memcpy(made->down, transposed ? kept->across : kept->down, sizeof made->down);
  } else { /* as in a camera's file, EXIF alone has the resolution */
    size -= sizeof *made - offsetof(Head, marker);
    memmove(made->marker, made + 1, size - offsetof(Head, marker));
  }
  return g_file_set_contents(path, bytes, (gssize)size, error);
}
