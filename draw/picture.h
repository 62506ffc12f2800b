/* Small 8-bit pictures made for people to look at. */
#pragma once

#include "common/image/image.h"

#include <cairo.h>

typedef struct {
  TallyImageInfo info;
  uint8_t *pixels;
} TallyPicture;

void tally_picture_clear(TallyPicture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyPicture, tally_picture_clear)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

/* RGB from an opaque image surface. */
TallyPicture tally_picture_from_surface(cairo_surface_t *surface);

typedef struct {
  double size;             /* in pixels */
  double align_x, align_y; /* the point of the text, from 0 to 1, that lands on x,y */
  double width;            /* beyond which it is shortened; 0 for no limit */
} TallyTextStyle;

/* Plain text, never markup, in the current source colour. */
void tally_draw_text(cairo_t *cr, const char *text, double x, double y, TallyTextStyle style);
