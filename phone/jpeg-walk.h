/* The segments of a JPEG that come before its pixels. */
#pragma once

#include <glib.h>

enum { TALLY_JPEG_APP0 = 0xE0, TALLY_JPEG_APP1, TALLY_JPEG_APP2 };

typedef struct {
  const guint8 *data;
  size_t size;
} TallySpan;

typedef struct {
  TallySpan file;
  size_t next;      /* the offset of the next segment; in the end, that of the scan */
  gboolean damaged; /* the walk ended at a wrong length or at the end of the file */

  /* The segment that was last reached: */
  int type;
  size_t offset;  /* of its marker */
  TallySpan body; /* what follows its length */
} TallyJpegWalk;

typedef struct {
  int width, height, bands;
} TallyJpegFrame;

TallySpan tally_span_of_bytes(GBytes *bytes);

gboolean tally_is_jpeg(TallySpan file);

TallyJpegWalk tally_jpeg_walk(TallySpan file);

/* Steps to the next segment, which lies wholly within the file. FALSE at the scan, or at damage. */
gboolean tally_jpeg_next(TallyJpegWalk *walk);

/* Whether the segment has this type, and begins with this name and a NUL. `rest`, which may be
 * NULL, is then what follows. */
gboolean tally_jpeg_segment_is(const TallyJpegWalk *walk, int type, const char *name,
                               TallySpan *rest);

/* Whether the segment is a frame header. */
gboolean tally_jpeg_frame(const TallyJpegWalk *walk, TallyJpegFrame *frame);

/* An unsigned number of up to four bytes. */
guint32 tally_read_number(const guint8 *bytes, int count, gboolean big_endian);
