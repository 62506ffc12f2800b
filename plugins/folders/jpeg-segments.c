#include "plugins/folders/jpeg-segments.h"

#include "common/base/i18n.h"
#include "phone/jpeg-walk.h"

enum { MARKER = 0xFF, END_OF_IMAGE = 0xD9 };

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
  enum { INKS = 4 };
  Segments found = {0};
  TallyJpegWalk walk = tally_jpeg_walk((TallySpan){data, size});
  while (tally_jpeg_next(&walk)) {
    TallyJpegFrame frame;
    if (tally_jpeg_segment_is(&walk, TALLY_JPEG_APP0, "JFIF", NULL) &&
        walk.next - walk.offset >= sizeof(Jfif))
      found.jfif_at = walk.offset;
    found.inks |= tally_jpeg_frame(&walk, &frame) && frame.bands == INKS;
    found.has_profile |= tally_jpeg_segment_is(&walk, TALLY_JPEG_APP2, "ICC_PROFILE", NULL);
  }
  found.scan_at = walk.next;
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
