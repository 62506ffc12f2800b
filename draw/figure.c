#include "draw/figure.h"

#include <math.h>

enum {
  HANDLE_RADIUS = 4,
  CROSS_REACH = 7,
  GRAB_REACH = 8,
  CORNER_RADIUS = 9, /* of a ring, through which the corner can be seen */
  TURN_ARM = 90,     /* from a band's centre to the knobs that turn it */
  TURN_GAP = 28,     /* from an ellipse's ends to them */
  LEAST_SIZE = 2,    /* to which an ellipse can be dragged, so that it keeps its aspect */
  STEP_DEGREES = 15,
  OUTLINE_CORNERS = 360,
};

static TallyXY mapped(TallyXY point, double scale, TallyXY shift) {
  return (TallyXY){point.x * scale + shift.x, point.y * scale + shift.y};
}

TallyFigure tally_figure_mapped(TallyFigure figure, double scale, TallyXY shift) {
  figure.centre = mapped(figure.centre, scale, shift);
  for (int i = 0; i < 4; i++)
    figure.corners[i] = mapped(figure.corners[i], scale, shift);
  figure.size *= scale;
  figure.falloff *= scale;
  return figure;
}

/* In the figure's own frame, x runs along the axis from the centre. */
static TallyXY to_own_frame(const TallyFigure *figure, TallyXY point) {
  const double angle = figure->degrees * (G_PI / 180), x = point.x - figure->centre.x,
               y = point.y - figure->centre.y;
  return (TallyXY){x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)};
}

/* The size of the limit that would pass through a point of that frame. */
static double level_at(const TallyFigure *figure, TallyXY own) {
  return figure->is_ellipse ? hypot(own.x / figure->aspect, own.y) : fabs(own.y);
}

/* How far outside the inner limit it lies; negative inside. */
static double beyond_inner(const TallyFigure *figure, TallyXY own) {
  const double level = level_at(figure, own);
  const double stretch = figure->is_ellipse && level > 0 ? hypot(own.x, own.y) / level : 1;
  return (level - figure->size) * stretch;
}

static double turn_arm(const TallyFigure *figure) {
  return figure->is_ellipse ? figure->size * figure->aspect + TURN_GAP : TURN_ARM;
}

/* The line that lies so far beyond the inner limit. */
static void trace_limit(cairo_t *cr, const TallyFigure *figure, double beyond) {
  if (!figure->is_ellipse) {
    double left, top, right, bottom;
    cairo_clip_extents(cr, &left, &top, &right, &bottom);
    for (int side = -1; side <= 1; side += 2) {
      cairo_move_to(cr, left, side * (figure->size + beyond));
      cairo_line_to(cr, right, side * (figure->size + beyond));
    }
    return;
  }
  for (int i = 0; i < OUTLINE_CORNERS; i++) {
    const double angle = 2 * G_PI * i / OUTLINE_CORNERS;
    const TallyXY ray = {cos(angle), sin(angle)};
    const double reach = figure->size / level_at(figure, ray) + beyond;
    cairo_line_to(cr, reach * ray.x, reach * ray.y);
  }
  cairo_close_path(cr);
}

/* At a point and at its mirror image in the centre. */
static void trace_handles(cairo_t *cr, double x, double y) {
  for (int side = -1; side <= 1; side += 2) {
    cairo_new_sub_path(cr);
    cairo_arc(cr, side * x, side * y, HANDLE_RADIUS, 0, 2 * G_PI);
  }
}

/* The colours of GIMP's canvas: light on a dark edge, and amber under the pointer. */
static void ink(cairo_t *cr, gboolean lit, gboolean filled) {
  cairo_set_source_rgba(cr, 0, 0, 0, 0.4);
  cairo_set_line_width(cr, 3);
  cairo_stroke_preserve(cr);
  cairo_set_source_rgba(cr, 1, lit ? 0.8 : 1, lit ? 0.2 : 1, 0.9);
  cairo_set_line_width(cr, 1);
  if (filled)
    cairo_fill_preserve(cr);
  cairo_stroke(cr);
}

static void draw_limits(cairo_t *cr, const TallyFigure *figure, TallyGrip lit) {
  if (figure->has_falloff) {
    cairo_set_dash(cr, (const double[]){6, 4}, 2, 0);
    trace_limit(cr, figure, figure->falloff);
    ink(cr, lit == TALLY_GRIP_OUTER, FALSE);
    cairo_set_dash(cr, NULL, 0, 0);
    trace_handles(cr, 0, figure->size + figure->falloff);
    ink(cr, lit == TALLY_GRIP_OUTER, TRUE);
  }
  trace_limit(cr, figure, 0);
  ink(cr, lit == TALLY_GRIP_INNER, FALSE);
  trace_handles(cr, 0, figure->size);
  ink(cr, lit == (figure->is_ellipse ? TALLY_GRIP_WIDTH : TALLY_GRIP_INNER), TRUE);
  if (figure->is_ellipse) {
    trace_handles(cr, figure->size * figure->aspect, 0);
    ink(cr, lit == TALLY_GRIP_LENGTH, TRUE);
  }
}

static void trace_ring(cairo_t *cr, TallyXY centre, double radius) {
  cairo_new_sub_path(cr);
  cairo_arc(cr, centre.x, centre.y, radius, 0, 2 * G_PI);
}

void tally_draw_ring(cairo_t *cr, TallyXY centre, double radius) {
  for (int width = 3; width > 0; width -= 2) {
    cairo_set_source_rgb(cr, width == 1, width == 1, width == 1);
    cairo_set_line_width(cr, width);
    trace_ring(cr, centre, radius);
    cairo_stroke(cr);
  }
}

void tally_draw_dragged_line(cairo_t *cr, TallyXY from, TallyXY to) {
  cairo_move_to(cr, from.x, from.y);
  cairo_line_to(cr, to.x, to.y);
  trace_ring(cr, from, HANDLE_RADIUS);
  trace_ring(cr, to, HANDLE_RADIUS);
  ink(cr, TRUE, FALSE);
}

static void draw_outline(cairo_t *cr, const TallyXY corners[4], TallyGrip lit) {
  cairo_new_path(cr);
  for (int i = 0; i < 4; i++)
    cairo_line_to(cr, corners[i].x, corners[i].y);
  cairo_close_path(cr);
  ink(cr, FALSE, FALSE);
  for (int i = 0; i < 4; i++) {
    trace_ring(cr, corners[i], CORNER_RADIUS);
    trace_ring(cr, corners[i], CORNER_RADIUS - 1);
    ink(cr, (int)lit == TALLY_GRIP_CORNER + i, FALSE);
  }
}

void tally_figure_draw(cairo_t *cr, const TallyFigure *figure, TallyGrip lit) {
  if (figure->is_outline) {
    draw_outline(cr, figure->corners, lit);
    return;
  }
  cairo_save(cr);
  cairo_new_path(cr);
  cairo_translate(cr, floor(figure->centre.x) + 0.5, floor(figure->centre.y) + 0.5);
  cairo_rotate(cr, -figure->degrees * (G_PI / 180));
  draw_limits(cr, figure, lit);
  trace_handles(cr, turn_arm(figure), 0);
  ink(cr, lit == TALLY_GRIP_TURN, FALSE);
  cairo_move_to(cr, -CROSS_REACH, 0);
  cairo_line_to(cr, CROSS_REACH, 0);
  cairo_move_to(cr, 0, -CROSS_REACH);
  cairo_line_to(cr, 0, CROSS_REACH);
  ink(cr, lit == TALLY_GRIP_CENTRE, FALSE);
  cairo_restore(cr);
}

static gboolean is_on_handles(TallyXY own, double x, double y) {
  return hypot(fabs(own.x) - x, fabs(own.y) - y) < GRAB_REACH;
}

static TallyGrip nearest_corner(const TallyXY corners[4], TallyXY pointer, double reach) {
  TallyGrip grip = TALLY_GRIP_NONE;
  for (int i = 0; i < 4; i++) {
    const double distance = tally_distance(corners[i], pointer);
    if (distance < reach) {
      reach = distance;
      grip = (TallyGrip)(TALLY_GRIP_CORNER + i);
    }
  }
  return grip;
}

TallyGrip tally_figure_grip_at(const TallyFigure *figure, TallyXY pointer, gboolean anywhere) {
  if (figure->is_outline)
    return nearest_corner(figure->corners, pointer,
                          anywhere ? INFINITY : CORNER_RADIUS + GRAB_REACH);
  const TallyXY own = to_own_frame(figure, pointer);
  const double beyond = beyond_inner(figure, own),
               falloff = figure->has_falloff ? figure->falloff : 0;
  /* Where the limits meet, each can be taken from its own side. */
  const gboolean outer_is_nearer = figure->has_falloff && beyond > falloff / 2;
  if (is_on_handles(own, 0, 0))
    return TALLY_GRIP_CENTRE;
  if (is_on_handles(own, turn_arm(figure), 0))
    return TALLY_GRIP_TURN;
  if (figure->is_ellipse && is_on_handles(own, figure->size * figure->aspect, 0))
    return TALLY_GRIP_LENGTH;
  if (figure->is_ellipse && is_on_handles(own, 0, figure->size))
    return TALLY_GRIP_WIDTH;
  if (fabs(outer_is_nearer ? beyond - falloff : beyond) < GRAB_REACH)
    return outer_is_nearer ? TALLY_GRIP_OUTER : TALLY_GRIP_INNER;
  if (!anywhere)
    return TALLY_GRIP_NONE;
  return beyond < falloff ? TALLY_GRIP_CENTRE : TALLY_GRIP_TURN;
}

static double turned(double degrees, TallyXY start, TallyXY end, gboolean in_steps) {
  const double exact = degrees + (atan2(start.y, start.x) - atan2(end.y, end.x)) * (180 / G_PI);
  return remainder(in_steps ? STEP_DEGREES * round(exact / STEP_DEGREES) : exact, 360);
}

TallyFigure tally_figure_dragged(TallyFigure figure, TallyGrip grip, TallyXY from, TallyXY to,
                                 gboolean in_steps) {
  const TallyXY shift = {to.x - from.x, to.y - from.y};
  if (grip >= TALLY_GRIP_CORNER) {
    TallyXY *corner = &figure.corners[grip - TALLY_GRIP_CORNER];
    *corner = mapped(*corner, 1, shift);
    return figure;
  }
  const TallyXY start = to_own_frame(&figure, from), end = to_own_frame(&figure, to);
  const double length = fmax(LEAST_SIZE, figure.size * figure.aspect);
  switch (grip) {
  case TALLY_GRIP_NONE:
  case TALLY_GRIP_CORNER:
  case TALLY_GRIP_LAST_CORNER:
    break;
  case TALLY_GRIP_CENTRE:
    return tally_figure_mapped(figure, 1, shift);
  case TALLY_GRIP_TURN:
    figure.degrees = turned(figure.degrees, start, end, in_steps);
    break;
  case TALLY_GRIP_INNER:
    figure.size = fmax(0, figure.size + level_at(&figure, end) - level_at(&figure, start));
    break;
  case TALLY_GRIP_OUTER:
    figure.falloff =
        fmax(0, figure.falloff + beyond_inner(&figure, end) - beyond_inner(&figure, start));
    break;
  case TALLY_GRIP_LENGTH:
    figure.size = fmax(LEAST_SIZE, figure.size);
    figure.aspect = fmax(LEAST_SIZE, length + fabs(end.x) - fabs(start.x)) / figure.size;
    break;
  case TALLY_GRIP_WIDTH:
    figure.size = fmax(LEAST_SIZE, figure.size + fabs(end.y) - fabs(start.y));
    figure.aspect = length / figure.size;
    break;
  }
  return figure;
}
