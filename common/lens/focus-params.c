#include "common/lens/focus-params.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/light/params.h"

#define LEAST_FALLOFF 0.01F /* of a pixel */

static TallyFocusKind kind_of(const TallyOptions *options) {
  return tally_has_depth(options)
             ? TALLY_FOCUS_NONE
             : (TallyFocusKind)tally_options_int(options, &tally_param_focus_shape);
}

static gboolean lacks_depth(const TallyOptions *options) {
  return !tally_has_depth(options);
}

static gboolean has_shape(const TallyOptions *options) {
  return kind_of(options) != TALLY_FOCUS_NONE;
}

static gboolean is_ellipse(const TallyOptions *options) {
  return kind_of(options) == TALLY_FOCUS_ELLIPSE;
}

static gboolean has_falloff(const TallyOptions *options) {
  return kind_of(options) == TALLY_FOCUS_BAND || is_ellipse(options);
}

static gboolean check_position(const char *text, GError **error) {
  double place[2];
  return g_ascii_strcasecmp(text, "auto") == 0 ||
         (tally_parse_numbers(text, 2, place) && fmin(place[0], place[1]) >= 0 &&
          fmax(place[0], place[1]) <= 1) ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("“%s” is not auto, or X,Y as fractions from 0 to 1"), text);
}

const TallyParam tally_param_focus_shape = {
    .name = "focus-shape",
    .type = TALLY_PARAM_CHOICE,
    .initial = "none",
    .choices = (const TallyChoice[]){{"none", N_("None")},
                                     {"band", N_("Band")},
                                     {"ellipse", N_("Ellipse")},
                                     {"ground", N_("Ground")},
                                     {NULL, NULL}},
    .applies = lacks_depth,
    .label = N_("Focus shape"),
    .help = N_("What stays sharp without a depth map: a band for a miniature, an ellipse around "
               "one spot, or the ground on which the subject stands."),
    .examples = "none|band|ellipse|ground",
};

const TallyParam tally_param_focus_position = {
    .name = "focus-position",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_PLACE,
    .initial = "auto",
    .syntax = "X,Y",
    .check = check_position,
    .applies = has_shape,
    .label = N_("Position"),
    .help = N_("The middle of the sharp part, as fractions of the width and height. auto is the "
               "picture's middle, or on the ground, where the subject stands."),
    .examples = "auto|auto|0.3,0.8",
};

const TallyParam tally_param_focus_angle = {
    .name = "focus-angle",
    .type = TALLY_PARAM_REAL,
    .initial = "0",
    .minimum = -360,
    .maximum = 360,
    .unit = N_("degrees"),
    .applies = has_shape,
    .label = N_("Angle"),
    .help = N_("Turns the sharp part counter-clockwise, to follow a street or a tilted horizon."),
    .examples = "0|25|-110",
};

const TallyParam tally_param_focus_size = {
    .name = "focus-size",
    .type = TALLY_PARAM_REAL,
    .initial = "0.1",
    .minimum = 0,
    .maximum = 10,
    .slider_maximum = 1,
    .applies = has_shape,
    .label = N_("Size"),
    .help = N_("How far the sharp part reaches from its middle, as a fraction of the picture's "
               "shorter side."),
    .examples = "0|0.1|0.3",
};

const TallyParam tally_param_focus_aspect = {
    .name = "focus-aspect",
    .type = TALLY_PARAM_REAL,
    .initial = "1",
    .minimum = 0.05,
    .maximum = 20,
    .slider_maximum = 4,
    .applies = is_ellipse,
    .label = N_("Aspect"),
    .help = N_("Stretches the ellipse along its angle. Try 0.7 for a face."),
    .examples = "1|0.5|2",
};

const TallyParam tally_param_focus_falloff = {
    .name = "focus-falloff",
    .type = TALLY_PARAM_REAL,
    .initial = "0.3",
    .minimum = 0,
    .maximum = 10,
    .slider_maximum = 1,
    .applies = has_falloff,
    .label = N_("Falloff"),
    .help = N_("The further distance over which the blur grows to its full radius, as a fraction "
               "of the shorter side. More is gentler."),
    .examples = "0|0.3|1",
};

static float farthest_corner(const TallyFocusShape *shape, int width, int height) {
  float farthest = 0;
  for (int y = 0; y <= height; y += height)
    for (int x = 0; x <= width; x += width)
      farthest = fmaxf(farthest, fabsf(tally_across_focus(shape, (float)x, (float)y)));
  return farthest;
}

void tally_move_focus_shape(TallyFocusShape *shape, float across, int width, int height) {
  shape->x -= across * shape->axis_y;
  shape->y += across * shape->axis_x;
  if (shape->kind == TALLY_FOCUS_GROUND)
    shape->falloff = fmaxf(LEAST_FALLOFF, farthest_corner(shape, width, height) - shape->reach);
}

/* Rounded, since C libraries differ in the last bit. */
static float rounded(double part) {
  return (float)(rint(part * 0x1p20) * 0x1p-20);
}

TallyFocusShape tally_focus_shape_of(const TallyOptions *options, int width, int height) {
  const double side = MIN(width, height),
               angle = tally_options_real(options, &tally_param_focus_angle) * G_PI / 180;
  double place[2];
  if (!tally_parse_numbers(tally_options_text(options, &tally_param_focus_position), 2, place))
    place[0] = place[1] = 0.5;
  TallyFocusShape shape = {
      .kind = kind_of(options),
      .x = (float)(place[0] * width),
      .y = (float)(place[1] * height),
      .axis_x = rounded(cos(angle)),
      .axis_y = rounded(-sin(angle)),
      .reach = (float)(side * tally_options_real(options, &tally_param_focus_size)),
      .aspect = (float)tally_options_real(options, &tally_param_focus_aspect),
      .falloff = fmaxf(LEAST_FALLOFF,
                       (float)(side * tally_options_real(options, &tally_param_focus_falloff)))};
  tally_move_focus_shape(&shape, 0, width, height);
  return shape;
}
