#include "plugins/folders/jpeg-segments.h"

#include "common/base/i18n.h"

enum {
  MARKER = 0xFF,
  FIRST_FRAME = 0xC0,
  LAST_FRAME = 0xC2,
  END_OF_IMAGE = 0xD9,
  START_OF_SCAN = 0xDA,
  JFIF = 0xE0,
  PROFILE = 0xE2
};

typedef struct {
  guint8 marker[2], length[2];
  char name[5];
  guint8 version[2], unit, across[2], down[2], thumbnail_size[2];
} Jfif;

typedef struct {
  size_t jfif_at; /* 0 if there is none */
  size_t scan_at;
  gboolean inks, has_profile;
} Segments;

static Segments segments_of(const guint8 *data, size_t size) {
  enum { FIRST_SEGMENT = 2, NAME = 4, FRAME_BANDS = 9 };
  Segments found = {0};
  size_t at = FIRST_SEGMENT;
  while (at + sizeof(Jfif) <= size && data[at] == MARKER && data[at + 1] != START_OF_SCAN) {
    const int type = data[at + 1];
    if (type == JFIF && memcmp(data + at + NAME, "JFIF", sizeof "JFIF") == 0)
      found.jfif_at = at;
    found.inks |= type >= FIRST_FRAME && type <= LAST_FRAME && data[at + FRAME_BANDS] == 4;
    found.has_profile |=
        type == PROFILE && memcmp(data + at + NAME, "ICC_PROFILE", sizeof "ICC_PROFILE") == 0;
    at += type == MARKER ? 1 : 2 + (size_t)data[at + 2] * 256 + data[at + 3];
  }
  found.scan_at = at;
  return found;
}

gboolean tally_survey_jpeg(const TallyOriginal *original, GError **error) {
  size_t size;
  const guint8 *data = g_bytes_get_data(original->bytes, &size);
  const Segments segments = segments_of(data, size);
  if (segments.inks && !segments.has_profile)
    return tally_leave_to_driver(error, _("GIMP would misread its colours"));
  /* From the scan on, since a thumbnail has an end of its own. */
  for (size_t at = segments.scan_at; at + 2 <= size; at++)
    if (data[at] == MARKER && data[at + 1] == END_OF_IMAGE)
      return TRUE;
  return tally_refuse_truncated(error);
}

gboolean tally_copy_jpeg_resolution(const TallyOriginal *original, const char *path,
                                    GError **error) {
  size_t old_size, size;
  const guint8 *old = g_bytes_get_data(original->bytes, &old_size);
  g_autofree char *bytes = NULL;
  if (!g_file_get_contents(path, &bytes, &size, error))
    return FALSE;
  const size_t kept_at = segments_of(old, old_size).jfif_at,
               made_at = segments_of((guint8 *)bytes, size).jfif_at;
  const Jfif *kept = (const Jfif *)(old + kept_at);
  Jfif *made = (Jfif *)(bytes + made_at);
  if (made_at && kept_at) {
    const gboolean transposed = tally_is_transposed(original);
    made->unit = kept->unit;
    memcpy(made->across, transposed ? kept->down : kept->across, sizeof made->across);
    memcpy(made->down, transposed ? kept->across : kept->down, sizeof made->down);
  } else if (made_at) { /* as in a camera's file, EXIF alone has the resolution */
    size -= sizeof *made;
    memmove(made, made + 1, size - made_at);
  }
  return g_file_set_contents(path, bytes, (gssize)size, error);
}
