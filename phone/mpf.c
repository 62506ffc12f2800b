#include "phone/mpf.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "phone/apple.h"
#include "phone/directory.h"

#define GAIN_MAP_XMP "http://ns.adobe.com/hdr-gain-map/"

enum { ENTRIES_TAG = 0xB002, ENTRY_SIZE = 16, SIZE_AT = 4, OFFSET_AT = 8 };

static gboolean has_whole_header(TallySpan picture) {
  TallyJpegWalk walk = tally_jpeg_walk(picture);
  while (tally_jpeg_next(&walk))
    continue;
  return tally_is_jpeg(picture) && !walk.damaged;
}

static gboolean take_if_map(TallyPhoto *photo, GBytes *picture, GError **error) {
  const TallySpan packet = tally_jpeg_xmp(tally_span_of_bytes(picture));
  photo->has_extras |= tally_xmp_mentions(packet, GAIN_MAP_XMP);
  if (!tally_xmp_mentions(packet, TALLY_APPLE_XMP))
    return TRUE;
  photo->has_extras = TRUE;
  g_autoptr(TallyXmp) xmp = tally_xmp_new();
  TallyPhoneMap kind;
  if (!tally_xmp_read(xmp, packet, error))
    return FALSE;
  if (!tally_apple_map_kind(xmp, &kind) || photo->maps[kind].file)
    return TRUE;
  photo->maps[kind].file = g_bytes_ref(picture);
  if (kind == TALLY_PHONE_DEPTH)
    photo->depth_coding = tally_apple_depth_coding(xmp);
  return TRUE;
}

gboolean tally_find_mpf_maps(TallyPhoto *photo, TallySpan index, GError **error) {
  const TallySpan file = tally_span_of_bytes(photo->file);
  TallyTagValue entries;
  if (!tally_directory_find(index, ENTRIES_TAG, &entries) || entries.value.size % ENTRY_SIZE != 0)
    return tally_fail(error, TALLY_ERROR_INPUT, _("Its MPF index is damaged"));
  /* The first entry is the photograph itself. */
  for (int i = 1; i < (int)(entries.value.size / ENTRY_SIZE); i++) {
    const guint8 *entry = entries.value.data + (size_t)i * ENTRY_SIZE;
    const guint64 size = tally_read_number(entry + SIZE_AT, 4, entries.big_endian);
    const guint64 start = (guint64)(index.data - file.data) +
                          tally_read_number(entry + OFFSET_AT, 4, entries.big_endian);
    if (start + size > file.size)
      return tally_fail(error, TALLY_ERROR_INPUT,
                        _("Picture %d of its MPF index reaches beyond the file, which is truncated "
                          "or has been edited"),
                        i + 1);
    g_autoptr(GBytes) picture = g_bytes_new_from_bytes(photo->file, start, size);
    if (!has_whole_header(tally_span_of_bytes(picture)))
      return tally_fail(error, TALLY_ERROR_INPUT, _("Picture %d of its MPF index is damaged"),
                        i + 1);
    if (!take_if_map(photo, picture, error))
      return FALSE;
  }
  return TRUE;
}
