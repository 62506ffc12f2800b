#include "common/light/params.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"

#include <math.h>

static gboolean check_depth_range(const char *text, GError **error) {
  double ends[2];
  return g_ascii_strcasecmp(text, "auto") == 0 ||
         (tally_parse_numbers(text, 2, ends) && ends[0] != ends[1] &&
          fabs(ends[0]) + fabs(ends[1]) < 1e30) ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("“%s” is not auto, or two different numbers as MIN,MAX"), text);
}

static gboolean check_place(const char *text, GError **error) {
  double place[2];
  return (tally_parse_numbers(text, 2, place) && fmin(place[0], place[1]) >= 0 &&
          fmax(place[0], place[1]) < 1e9) ||
         tally_fail(error, TALLY_ERROR_OPTION, _("“%s” is not X,Y in pixels"), text);
}

gboolean tally_has_depth(const TallyOptions *options) {
  return !tally_options_is_default(options, &tally_param_depth);
}

gboolean tally_uses_focus(const TallyOptions *options) {
  return tally_has_depth(options) && tally_options_is_default(options, &tally_param_focus_at);
}

const TallyParam tally_param_linear = {
    .name = "linear",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "on",
    .label = N_("Mix in linear light"),
    .help = N_("Makes light add up as it does in a camera. Leave it on for photographs, and turn "
               "it off for data or to match other programs."),
    .examples = "on|off",
};

const TallyParam tally_param_stretch_maps = {
    .name = "stretch-maps",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "off",
    .label = N_("Stretch maps of any shape"),
    .help = N_("Accepts a map whose shape differs from the image's by more than 2%. Use it for a "
               "square map that a neural model made of the picture."),
};

const TallyParam tally_param_depth = {
    .name = "depth",
    .type = TALLY_PARAM_MAP,
    .label = N_("Depth map"),
    .help = N_("A grey picture, white for near and black for far. Use it when the effect should "
               "follow the scene's distances. The name “embedded” takes the one that a phone "
               "stored in the photograph's file."),
    .examples = "drawn",
};

const TallyParam tally_param_depth_kind = {
    .name = "depth-kind",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "nearness",
    .choices = (const TallyChoice[]){{"nearness", N_("Nearness")},
                                     {"distance", N_("Distance")},
                                     {NULL, NULL}},
    .applies = tally_has_depth,
    .label = N_("Depth map holds"),
    .help = N_("Choose distance for a render's Z pass or a sensor's metres. Blur and shift then "
               "change quickly close to the camera and slowly far from it, as they do in life."),
    .examples = "nearness|nearness|nearness|distance",
};

const TallyParam tally_param_depth_range = {
    .name = "depth-range",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .syntax = "MIN,MAX",
    .check = check_depth_range,
    .applies = tally_has_depth,
    .label = N_("Depth range"),
    .help = N_("The stored values for far and near. Set them if the map uses only a few of its "
               "greys; auto is an integer type's range, or the lowest and highest in a map of "
               "floats or of distances."),
    .examples = "0,4|0,4|auto",
};

const TallyParam tally_param_invert_depth = {
    .name = "invert-depth",
    .type = TALLY_PARAM_SWITCH,
    .initial = "off",
    .applies = tally_has_depth,
    .label = N_("Black is near"),
    .help = N_("Swaps near and far. Use it if near things are dark in the depth map."),
    .examples = "on|off",
};

const TallyParam tally_param_focus_at = {
    .name = "focus-at",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_PLACE,
    .unit = N_("px"),
    .syntax = "X,Y",
    .check = check_place,
    .applies = tally_has_depth,
    .label = N_("Focus at"),
    .help = N_("Takes the focus from the depth map at this pixel. Use it to focus on something "
               "that you can see, such as an eye."),
    .examples = "|||0,0",
};
