/* A decoded map, and how it is turned. */
#pragma once

#include "common/image/image.h"

/* Orientations are numbered as in EXIF. */
enum { TALLY_UPRIGHT = 1, TALLY_FIRST_SIDEWAYS = 5, TALLY_LAST_ORIENTATION = 8 };

typedef struct {
  int width, height;
  guint16 *values; /* white is 65,535 */
  gboolean deep;   /* they need more than 8 bits */
} TallyGrey;

/* What a depth map's values stand for. */
typedef struct {
  gboolean white_is_far;
  double near, far; /* if values are linear in distance, those of black and white; else 0 */
} TallyDepthCoding;

gboolean tally_grey_allocate(TallyGrey *grey, gint64 width, gint64 height, GError **error);
void tally_grey_clear(TallyGrey *grey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyGrey, tally_grey_clear)

/* From samples of this many bits, which take two bytes each if that is more than 8. */
void tally_grey_set_row(TallyGrey *grey, int y, const void *samples, int bits);

/* Makes it white for near, and linear in 1/distance, as blur and parallax are. */
void tally_grey_to_nearness(TallyGrey *grey, TallyDepthCoding coding);

/* The value at x,y of the picture as this orientation shows it. */
guint16 tally_grey_shown_at(const TallyGrey *grey, int orientation, int x, int y);

/* A copy, as this orientation shows it. */
TallySource *tally_grey_source_new(const TallyGrey *grey, int orientation, GError **error);
