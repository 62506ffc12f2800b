/* Figures with handles to drag. A band or an ellipse looks and acts like GIMP's focus tool, and an
 * outline like its perspective tool. */
#pragma once

#include "common/base/geometry.h"
#include "draw/picture.h"

/* Lengths are in pixels. */
typedef struct {
  gboolean is_ellipse;
  TallyXY centre;
  double degrees; /* of its axis, counter-clockwise */
  double size;    /* from the axis to the inner limit */
  double aspect;  /* an ellipse reaches this many times as far along its axis */
  gboolean has_falloff;
  double falloff;      /* from the inner limit to the outer; for an ellipse, away from its centre */
  gboolean is_outline; /* then only its corners count */
  TallyXY corners[4];
} TallyFigure;

typedef enum {
  TALLY_GRIP_NONE,
  TALLY_GRIP_CENTRE,
  TALLY_GRIP_TURN,
  TALLY_GRIP_INNER,
  TALLY_GRIP_OUTER,
  TALLY_GRIP_LENGTH, /* an ellipse's handles on its axis */
  TALLY_GRIP_WIDTH,  /* and those across it */
  TALLY_GRIP_CORNER, /* an outline's first, which the other three follow */
  TALLY_GRIP_LAST_CORNER = TALLY_GRIP_CORNER + 3,
} TallyGrip;

/* The figure magnified, and then moved. */
TallyFigure tally_figure_mapped(TallyFigure figure, double scale, TallyXY shift);

/* The rest takes figures in the screen's pixels. */

void tally_figure_draw(cairo_t *cr, const TallyFigure *figure, TallyGrip lit);

/* White on black, so that it shows on any picture. */
void tally_draw_ring(cairo_t *cr, TallyXY centre, double radius);

/* A line that is being dragged out. */
void tally_draw_dragged_line(cairo_t *cr, TallyXY from, TallyXY to);

/* With `anywhere`, all the rest of the inside moves the figure, and the outside turns it. An
 * outline then gives its nearest corner. */
TallyGrip tally_figure_grip_at(const TallyFigure *figure, TallyXY pointer, gboolean anywhere);

/* With `in_steps`, it turns by 15°. */
TallyFigure tally_figure_dragged(TallyFigure figure, TallyGrip grip, TallyXY from, TallyXY to,
                                 gboolean in_steps);
