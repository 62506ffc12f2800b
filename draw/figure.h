/* A band or an ellipse with handles to drag, which looks and acts like GIMP's focus tool. */
#pragma once

#include "draw/picture.h"

typedef struct {
  double x, y;
} TallyPoint;

/* Lengths are in pixels. */
typedef struct {
  gboolean is_ellipse;
  TallyPoint centre;
  double degrees; /* of its axis, counter-clockwise */
  double size;    /* from the axis to the inner limit */
  double aspect;  /* an ellipse reaches this many times as far along its axis */
  gboolean has_falloff;
  double falloff; /* from the inner limit to the outer; for an ellipse, away from its centre */
} TallyFigure;

typedef enum {
  TALLY_GRIP_NONE,
  TALLY_GRIP_CENTRE,
  TALLY_GRIP_TURN,
  TALLY_GRIP_INNER,
  TALLY_GRIP_OUTER,
  TALLY_GRIP_LENGTH, /* an ellipse's handles on its axis */
  TALLY_GRIP_WIDTH,  /* and those across it */
} TallyGrip;

/* The figure magnified, and then moved. */
TallyFigure tally_figure_mapped(TallyFigure figure, double scale, TallyPoint shift);

/* The rest takes figures in the screen's pixels. */

void tally_figure_draw(cairo_t *cr, const TallyFigure *figure, TallyGrip lit);

/* With `anywhere`, all the rest of the inside moves the figure, and the outside turns it. */
TallyGrip tally_figure_grip_at(const TallyFigure *figure, TallyPoint pointer, gboolean anywhere);

/* With `in_steps`, it turns by 15°. */
TallyFigure tally_figure_dragged(TallyFigure figure, TallyGrip grip, TallyPoint from, TallyPoint to,
                                 gboolean in_steps);
