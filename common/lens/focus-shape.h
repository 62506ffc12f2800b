/* Where the focus lies in a picture that has no depth map. Shared by the CPU and the GPU. */
#pragma once

#include "common/image/light.h"

typedef enum {
  TALLY_FOCUS_NONE,
  TALLY_FOCUS_BAND,
  TALLY_FOCUS_ELLIPSE,
  TALLY_FOCUS_GROUND,
} TallyFocusKind;

/* In pixels, from the picture's top left corner and with y down. */
typedef struct {
  TallyFocusKind kind;
  float x, y;           /* its middle */
  float axis_x, axis_y; /* a unit vector along focus-angle */
  float reach;          /* of the sharp part, across that axis */
  float aspect;         /* an ellipse reaches this many times as far along it */
  float falloff;        /* the further distance to the full blur; above 0 */
} TallyFocusShape;

/* How far a point lies across the axis. At an angle of 0, that is downwards. */
TALLY_INLINE float tally_across_focus(const TallyFocusShape *shape, float x, float y) {
  return (y - shape->y) * shape->axis_x - (x - shape->x) * shape->axis_y;
}

/* Measured on the line from its middle; 0 inside. */
TALLY_INLINE float tally_beyond_ellipse(const TallyFocusShape *shape, float x, float y) {
  const float along = (x - shape->x) * shape->axis_x + (y - shape->y) * shape->axis_y,
              across = tally_across_focus(shape, x, y), squeezed = along / shape->aspect,
              as_circle = sqrtf(squeezed * squeezed + across * across);
  return as_circle > shape->reach
             ? sqrtf(along * along + across * across) * (1 - shape->reach / as_circle)
             : 0;
}

/* The share of the radius that a pixel is blurred by: from -1 behind the focus to 1 in front. */
TALLY_INLINE float tally_focus_share(const TallyFocusShape *shape, int column, int row) {
  const float x = (float)column + 0.5F, y = (float)row + 0.5F,
              across = tally_across_focus(shape, x, y);
  const float beyond = shape->kind == TALLY_FOCUS_ELLIPSE
                           ? -tally_beyond_ellipse(shape, x, y)
                           : across - tally_clampf(across, -shape->reach, shape->reach);
  return tally_clampf(beyond / shape->falloff, -1, 1);
}
