#include "phone/extended-xmp.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"

enum { GUID_SIZE = 32, TOTAL_AT = GUID_SIZE, OFFSET_AT = TOTAL_AT + 4, TEXT_AT = OFFSET_AT + 4 };

typedef struct {
  size_t total, offset;
  TallySpan text;
} Piece;

static int compare_offsets(const void *first, const void *second) {
  const Piece *a = first, *b = second;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

/* In their order, which need not be the file's. Pieces with another GUID are left from earlier
 * edits. */
static GArray *pieces_of(TallySpan file, const char *guid) {
  GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
  TallySpan rest;
  for (TallyJpegWalk walk = tally_jpeg_walk(file); tally_jpeg_next(&walk);)
    if (tally_jpeg_segment_is(&walk, TALLY_JPEG_APP1, "http://ns.adobe.com/xmp/extension/",
                              &rest) &&
        rest.size >= TEXT_AT && memcmp(rest.data, guid, GUID_SIZE) == 0) {
      const Piece piece = {tally_read_number(rest.data + TOTAL_AT, 4, TRUE),
                           tally_read_number(rest.data + OFFSET_AT, 4, TRUE),
                           {rest.data + TEXT_AT, rest.size - TEXT_AT}};
      g_array_append_val(pieces, piece);
    }
  g_array_sort(pieces, compare_offsets);
  return pieces;
}

static gboolean fit_together(const GArray *pieces, size_t total) {
  size_t end = 0;
  for (guint i = 0; i < pieces->len; i++) {
    const Piece *piece = &g_array_index(pieces, Piece, i);
    if (piece->total != total || piece->offset != end)
      return FALSE;
    end += piece->text.size;
  }
  return end == total && total > 0;
}

gboolean tally_xmp_read_extension(TallyXmp *xmp, TallySpan file, GError **error) {
  const char *guid = tally_xmp_text(xmp, "http://ns.adobe.com/xmp/note/HasExtendedXMP");
  g_autoptr(GArray) pieces = strlen(guid) == GUID_SIZE ? pieces_of(file, guid) : NULL;
  if (!pieces || pieces->len == 0)
    return TRUE;
  const size_t total = g_array_index(pieces, Piece, 0).total;
  if (!fit_together(pieces, total))
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("Its extended XMP is damaged: a piece is missing or has a wrong length"));
  g_autofree guint8 *packet = tally_allocate(total, 1, error);
  if (!packet)
    return FALSE;
  for (guint i = 0; i < pieces->len; i++) {
    const Piece *piece = &g_array_index(pieces, Piece, i);
    memcpy(packet + piece->offset, piece->text.data, piece->text.size);
  }
  return tally_xmp_read(xmp, (TallySpan){packet, total}, error);
}
