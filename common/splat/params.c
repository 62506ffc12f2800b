#include "common/splat/params.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"

#include <math.h>

/* The most that GLib takes to split a text into rows and cells. */
enum { SPLIT_BYTES_PER_CHARACTER = 32 };

/* As spreadsheets save them where a comma is the decimal point. */
static gboolean has_semicolons_within_lines(const char *text) {
  g_auto(GStrv) lines = tally_split_list(text, "\r\n");
  for (char **line = lines; *line && lines[1]; line++) {
    g_auto(GStrv) parts = tally_split_list(*line, ";");
    if (g_strv_length(parts) > 1)
      return TRUE;
  }
  return FALSE;
}

/* Spaces only line weights up, but each comma or tab ends a cell. */
static gboolean check_no_empty_cell(const char *text, GError **error) {
  g_auto(GStrv) rows = g_strsplit_set(text, ";\r\n", -1);
  for (char **row = rows; *row; row++)
    if ((*row)[strspn(*row, " \t")] &&
        !tally_check_no_empty_item(*row, strchr(*row, ',') ? "," : "\t", FALSE, error))
      return FALSE;
  return tally_check_no_empty_item(text, ";", TRUE, error);
}

gboolean tally_parse_weights(const char *text, TallyList *weights, int *width, GError **error) {
  if (!tally_try_memory(strlen(text) * SPLIT_BYTES_PER_CHARACTER, error))
    return FALSE;
  if (has_semicolons_within_lines(text))
    return tally_fail(
        error, TALLY_ERROR_OPTION,
        _("semicolons and line ends both end rows. Put commas or spaces between a row's weights"));
  if (!check_no_empty_cell(text, error))
    return FALSE;
  g_auto(GStrv) rows =
      tally_split_list(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), ";\r\n");
  *width = 0;
  for (int row = 0; rows[row]; row++) {
    g_auto(GStrv) items = tally_split_list(rows[row], strchr(rows[row], ',') ? "," : " \t");
    const int count = (int)g_strv_length(items);
    if (row > 0 && count != *width)
      return tally_fail(error, TALLY_ERROR_OPTION,
                        _("the rows are ragged: row %d has %d weights, and the first has %d"),
                        row + 1, count, *width);
    *width = count;
    for (char **item = items; *item; item++) {
      double weight;
      if (!tally_parse_number(*item, &weight) || fabs(weight) > 1e9)
        return tally_fail(error, TALLY_ERROR_OPTION,
                          _("“%s” is not a number with a decimal point, up to 1e9"), *item);
      tally_list_add(weights, &(float){(float)weight}, 1);
    }
  }
  if (weights->failed)
    return tally_out_of_memory(error);
  return weights->count > 0 || tally_fail(error, TALLY_ERROR_OPTION, _("choose at least one"));
}

static gboolean check_weights(const char *text, GError **error) {
  g_auto(TallyList) weights = TALLY_LIST_OF(float);
  int width;
  return tally_parse_weights(text, &weights, &width, error);
}

static gboolean uses_shape(const TallyOptions *options) {
  return tally_options_is_default(options, &tally_param_weights) &&
         tally_options_is_default(options, &tally_param_kernel);
}

static gboolean is_star(const TallyOptions *options) {
  return uses_shape(options) && tally_options_int(options, &tally_param_shape) == TALLY_SHAPE_STAR;
}

static gboolean takes_lights_of_any_size(const TallyOptions *options) {
  return tally_options_is_default(options, &tally_param_light_size);
}

const TallyParam tally_param_shape = {
    .name = "shape",
    .type = TALLY_PARAM_CHOICE,
    .initial = "disc",
    .choices = (const TallyChoice[]){{"disc", N_("Disc")},
                                     {"gaussian", N_("Gaussian")},
                                     {"star", N_("Star")},
                                     {"streak", N_("Streak")},
                                     {NULL, NULL}},
    .applies = uses_shape,
    .label = N_("Shape"),
    .help = N_("What each light becomes: a star for sparkle, a Gaussian for a glow, a streak for a "
               "flare or a disc for bokeh."),
    .examples = "disc|gaussian|star|streak",
};

const TallyParam tally_param_stamp_radius = {
    .name = "radius",
    .type = TALLY_PARAM_REAL,
    .initial = "5",
    .minimum = 0,
    .maximum = TALLY_MAX_REACH,
    .slider_maximum = 300,
    .unit = N_("px"),
    .applies = uses_shape,
    .label = N_("Radius"),
    .help = N_("How far the shape reaches. Longer rays spread the same light more thinly, so raise "
               "the gain with it."),
    .examples = "0|1.3|5|12",
};

const TallyParam tally_param_points = {
    .name = "points",
    .type = TALLY_PARAM_INTEGER,
    .initial = "6",
    .minimum = 2,
    .maximum = 32,
    .slider_maximum = 12,
    .applies = is_star,
    .label = N_("Points"),
    .help = N_("How many rays the star has. 4 and 6 look like a cross-screen filter, and 8 or more "
               "like a small aperture."),
    .examples = "3|6",
};

const TallyParam tally_param_weights = {
    .name = "weights",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .syntax = "ROWS",
    .check = check_weights,
    .label = N_("Weights"),
    .help = N_("A kernel typed row by row, such as 1,2,1;2,4,2;1,2,1, in place of the shape. Use "
               "it to sharpen or emboss."),
    .examples = "||||1,2,1;2,4,2;1,2,1|0,-1.5;7,0.1",
};

const TallyParam tally_param_kernel = {
    .name = "kernel",
    .type = TALLY_PARAM_MAP,
    .flags = TALLY_PARAM_ADVANCED,
    .label = N_("Kernel"),
    .help = N_("A small grey or colour picture to stamp in place of the shape. Use it for hearts, "
               "or for a star with coloured rays."),
};

const TallyParam tally_param_normalize = {
    .name = "normalize",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "on",
    .label = N_("Normalize"),
    .help = N_("Scales the weights to sum to 1, which keeps the picture's brightness. Turn it off "
               "for weights that sum to 0, as an edge detector's do."),
    .examples = "on|off",
};

const TallyParam tally_param_light_threshold = {
    .name = "threshold",
    .type = TALLY_PARAM_REAL,
    .initial = "0",
    .minimum = 0,
    .maximum = 65504,
    .slider_maximum = 1,
    .label = N_("Threshold"),
    .help = N_("Only the light above this is stamped; white is 1. Try 0.8 for lamps and glints, "
               "and raise it if pale things shine."),
    .examples = "0|0.6",
};

const TallyParam tally_param_gain = {
    .name = "gain",
    .type = TALLY_PARAM_REAL,
    .initial = "1",
    .minimum = 0,
    .maximum = 10000,
    .slider_maximum = 100,
    .label = N_("Gain"),
    .help = N_("How brightly the stamps shine. Try 20 to 60 for stars and 2 for a glow; 1 keeps a "
               "blur as bright as the picture."),
    .examples = "1|8",
};

const TallyParam tally_param_blend = {
    .name = "blend",
    .type = TALLY_PARAM_CHOICE,
    .initial = "replace",
    .choices = (const TallyChoice[]){{"replace", N_("Replace")},
                                     {"add", N_("Add")},
                                     {"light", N_("Light alone")},
                                     {NULL, NULL}},
    .label = N_("Blend"),
    .help = N_("Replace the picture for a blur, or add to it for stars and glow. The light alone "
               "suits a layer in Addition mode, where single stars can be erased."),
    .examples = "replace|add|light",
};

const TallyParam tally_param_size_map = {
    .name = "size-map",
    .type = TALLY_PARAM_MAP,
    .flags = TALLY_PARAM_ADVANCED,
    .label = N_("Size map"),
    .help = N_("Scales each pixel's stamp, from a point at black to full size at white. Use a "
               "gradient to make distant stars smaller."),
};

const TallyParam tally_param_angle_map = {
    .name = "angle-map",
    .type = TALLY_PARAM_MAP,
    .flags = TALLY_PARAM_ADVANCED,
    .label = N_("Angle map"),
    .help = N_("Turns each pixel's stamp counter-clockwise, by a full turn from black to white. "
               "Use it to make streaks follow a swirl."),
};

const TallyParam tally_param_border = {
    .name = "border",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "extend",
    .choices = (const TallyChoice[]){{"extend", N_("Extend")}, {"drop", N_("Drop")}, {NULL, NULL}},
    .applies = takes_lights_of_any_size,
    .label = N_("Border"),
    .help = N_("Extend the edge pixels to keep a blur bright up to the border, or drop what lies "
               "outside so that no light comes from there."),
    .examples = "extend|drop",
};

const TallyParam tally_param_method = {
    .name = "method",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_NO_WIDGET,
    .initial = "auto",
    .choices =
        (const TallyChoice[]){{"auto", N_("Automatic")}, {"scatter", N_("Scatter")}, {NULL, NULL}},
    .label = N_("Method"),
    .help = N_("scatter keeps a fixed kernel from being computed as a convolution. The result is "
               "the same."),
    .examples = "auto|scatter",
};

const TallyParam tally_param_light_size = {
    .name = "light-size",
    .type = TALLY_PARAM_REAL,
    .initial = "0",
    .minimum = 0,
    .maximum = TALLY_MAX_LIGHT_SIZE,
    .slider_maximum = 100,
    .unit = N_("px"),
    .label = N_("Light size"),
    .help = N_("The widest bright patch that counts as a light, so that lamps and glints shine "
               "and the sky does not. 0 is any size."),
    .examples = "0|0|1|4.5",
};
