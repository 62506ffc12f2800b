#include "phone/grey.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/image/memory-image.h"

#include <math.h>

enum { WHITE = G_MAXUINT16, MOST_PIXELS = 1 << 27 };

gboolean tally_grey_allocate(TallyGrey *grey, gint64 width, gint64 height, GError **error) {
  if (MIN(width, height) < 1 || MAX(width, height) > TALLY_MAX_SIDE || width * height > MOST_PIXELS)
    return tally_fail(error, TALLY_ERROR_INPUT, _("It claims to be %lld×%lld pixels"),
                      (long long)width, (long long)height);
  *grey = (TallyGrey){(int)width, (int)height,
                      tally_allocate((size_t)(width * height), sizeof(guint16), error), FALSE};
  return grey->values != NULL;
}

void tally_grey_clear(TallyGrey *grey) {
  g_clear_pointer(&grey->values, g_free);
}

void tally_grey_set_row(TallyGrey *grey, int y, const void *samples, int bits) {
  const guint32 white = (1U << bits) - 1;
  guint16 *row = grey->values + (size_t)y * grey->width;
  grey->deep = bits > 8;
  for (int x = 0; x < grey->width; x++) {
    const guint32 value = bits > 8 ? ((const guint16 *)samples)[x] : ((const guint8 *)samples)[x];
    row[x] = (guint16)((MIN(value, white) * WHITE + white / 2) / white);
  }
}

void tally_grey_to_nearness(TallyGrey *grey, TallyDepthCoding coding) {
  if (!coding.white_is_far)
    return;
  const double ratio = coding.near > 0 && coding.far > coding.near ? coding.near / coding.far : 0;
  grey->deep |= ratio > 0;
  for (size_t i = 0; i < (size_t)grey->width * grey->height; i++) {
    const double away = grey->values[i], close = WHITE - away;
    /* This is (1/z − 1/far) / (1/near − 1/far). */
    const double nearness = ratio > 0 ? WHITE * (close * ratio / (close * ratio + away)) : close;
    grey->values[i] = (guint16)llround(nearness);
  }
}

guint16 tally_grey_shown_at(const TallyGrey *grey, int orientation, int x, int y) {
  static const struct {
    gboolean from_right, from_bottom;
  } starts[] = {[1] = {FALSE, FALSE}, {TRUE, FALSE}, {TRUE, TRUE}, {FALSE, TRUE},
                {FALSE, FALSE},       {FALSE, TRUE}, {TRUE, TRUE}, {TRUE, FALSE}};
  const gboolean sideways = orientation >= TALLY_FIRST_SIDEWAYS;
  const int across = sideways ? y : x, down = sideways ? x : y;
  const int column = starts[orientation].from_right ? grey->width - 1 - across : across;
  const int row = starts[orientation].from_bottom ? grey->height - 1 - down : down;
  return grey->values[(size_t)row * grey->width + column];
}

TallySource *tally_grey_source_new(const TallyGrey *grey, int orientation, GError **error) {
  const gboolean sideways = orientation >= TALLY_FIRST_SIDEWAYS;
  const TallyImageInfo info = tally_picture_info(sideways ? grey->height : grey->width,
                                                 sideways ? grey->width : grey->height, 1,
                                                 grey->deep ? TALLY_U16 : TALLY_U8);
  void *pixels = tally_allocate((size_t)info.width * info.height, tally_pixel_size(&info), error);
  if (!pixels)
    return NULL;
  for (int y = 0; y < info.height; y++)
    for (int x = 0; x < info.width; x++) {
      const guint16 value = tally_grey_shown_at(grey, orientation, x, y);
      const size_t index = (size_t)y * info.width + x;
      if (grey->deep)
        ((guint16 *)pixels)[index] = value;
      else
        ((guint8 *)pixels)[index] = value >> 8;
    }
  return tally_memory_source_new(&info, pixels, g_free);
}
