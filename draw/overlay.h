/* Found lines in red: each faintly from edge to edge, and its segments boldly. Strokes are
 * TallyStroke. */
#pragma once

#include "common/report/shapes.h"
#include "draw/picture.h"

extern const double tally_overlay_colour[4];

typedef struct {
  double width, opacity;
} TallyPen;

/* Wider on larger pictures, so that it shows when they are fitted to a screen. */
TallyPen tally_overlay_pen(const TallyImageInfo *image, gboolean whole);

/* In the picture's pixels. */
void tally_draw_overlay(cairo_t *cr, const GArray *strokes, const TallyImageInfo *image);

/* How much ink covers each pixel of `rect`, in bytes that are `stride` apart. */
void tally_overlay_ink(const GArray *strokes, const TallyImageInfo *image, TallyRect rect,
                       uint8_t *ink, size_t stride);

/* RGBA, the size of the picture. */
TallySource *tally_overlay_layer_new(GArray *strokes, const TallyImageInfo *image);
