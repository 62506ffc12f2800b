#include "phone/jpeg-walk.h"

enum {
  MARKER = 0xFF,
  FIRST_FRAME = 0xC0,
  HUFFMAN_TABLES = 0xC4,
  ARITHMETIC_TABLES = 0xCC,
  LAST_FRAME = 0xCF,
  FIRST_RESTART = 0xD0,
  START_OF_IMAGE = 0xD8,
  END_OF_IMAGE = 0xD9,
  START_OF_SCAN = 0xDA,
  MARKER_SIZE = 2,
  LENGTH_SIZE = 2
};

TallySpan tally_span_of_bytes(GBytes *bytes) {
  return (TallySpan){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

guint32 tally_read_number(const guint8 *bytes, int count, gboolean big_endian) {
  guint32 number = 0;
  for (int i = 0; i < count; i++)
    number = number << 8 | bytes[big_endian ? i : count - 1 - i];
  return number;
}

gboolean tally_is_jpeg(TallySpan file) {
  return file.size > MARKER_SIZE && file.data[0] == MARKER && file.data[1] == START_OF_IMAGE &&
         file.data[2] == MARKER;
}

TallyJpegWalk tally_jpeg_walk(TallySpan file) {
  return (TallyJpegWalk){.file = file, .next = MIN(MARKER_SIZE, file.size)};
}

/* Decoders pass over padding, stray bytes and markers that have no length. */
static gboolean begins_segment(const guint8 *bytes) {
  return bytes[0] == MARKER && bytes[1] >= FIRST_FRAME && bytes[1] != MARKER &&
         (bytes[1] < FIRST_RESTART || bytes[1] > START_OF_IMAGE);
}

static gboolean stop_at_damage(TallyJpegWalk *walk) {
  walk->damaged = TRUE;
  walk->next = walk->file.size;
  return FALSE;
}

gboolean tally_jpeg_next(TallyJpegWalk *walk) {
  const TallySpan file = walk->file;
  while (file.size - walk->next >= MARKER_SIZE && !begins_segment(file.data + walk->next))
    walk->next++;
  const size_t left = file.size - walk->next;
  if (left < MARKER_SIZE + LENGTH_SIZE)
    return stop_at_damage(walk);
  const guint8 *segment = file.data + walk->next;
  if (segment[1] == START_OF_SCAN)
    return FALSE;
  const size_t length = tally_read_number(segment + MARKER_SIZE, LENGTH_SIZE, TRUE);
  if (segment[1] == END_OF_IMAGE || length < LENGTH_SIZE || length > left - MARKER_SIZE)
    return stop_at_damage(walk);
  walk->type = segment[1];
  walk->offset = walk->next;
  walk->body = (TallySpan){segment + MARKER_SIZE + LENGTH_SIZE, length - LENGTH_SIZE};
  walk->next += MARKER_SIZE + length;
  return TRUE;
}

gboolean tally_jpeg_segment_is(const TallyJpegWalk *walk, int type, const char *name,
                               TallySpan *rest) {
  const size_t name_size = strlen(name) + 1;
  if (walk->type != type || walk->body.size < name_size ||
      memcmp(walk->body.data, name, name_size) != 0)
    return FALSE;
  if (rest)
    *rest = (TallySpan){walk->body.data + name_size, walk->body.size - name_size};
  return TRUE;
}

gboolean tally_jpeg_frame(const TallyJpegWalk *walk, TallyJpegFrame *frame) {
  enum { HEIGHT = 1, WIDTH = 3, BANDS = 5 };
  if (walk->type < FIRST_FRAME || walk->type > LAST_FRAME || walk->type == HUFFMAN_TABLES ||
      walk->type == ARITHMETIC_TABLES || walk->body.size <= BANDS)
    return FALSE;
  const guint8 *header = walk->body.data;
  *frame = (TallyJpegFrame){(int)tally_read_number(header + WIDTH, 2, TRUE),
                            (int)tally_read_number(header + HEIGHT, 2, TRUE), header[BANDS]};
  return TRUE;
}
