#include "common/lines/params.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/edges/edges.h"

static gboolean uses_canny(const TallyOptions *options) {
  return tally_options_int(options, &tally_param_edges) == TALLY_EDGES_CANNY;
}

static gboolean uses_threshold(const TallyOptions *options) {
  return !uses_canny(options);
}

static gboolean check_angle_range(const char *text, GError **error) {
  double ends[2];
  return (tally_parse_numbers(text, 2, ends) && ends[0] >= -360 && ends[0] <= ends[1] &&
          ends[1] <= MIN(360, ends[0] + 360)) ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("“%s” is not FROM,TO in degrees with decimal points, rising by at most 360 "
                      "between -360 and 360"),
                    text);
}

const TallyParam tally_param_edges = {
    .name = "edges",
    .type = TALLY_PARAM_CHOICE,
    .initial = "canny",
    .choices = (const TallyChoice[]){{"canny", N_("Edges and strokes")},
                                     {"bright", N_("Bright pixels")},
                                     {"dark", N_("Dark pixels")},
                                     {NULL, NULL}},
    .label = N_("Look for"),
    .help = N_("Edges and strokes (canny) suit photographs. Choose dark pixels for ink on paper, "
               "and bright ones for chalk or a ready edge map."),
    .examples = "canny|canny|bright|dark",
};

const TallyParam tally_param_threshold = {
    .name = "threshold",
    .type = TALLY_PARAM_REAL,
    .initial = "0.5",
    .minimum = 0,
    .maximum = 1,
    .applies = uses_threshold,
    .label = N_("Threshold"),
    .help = N_("Bright pixels are at or above this luma, and dark ones below it. Put it halfway "
               "between the ink and the paper."),
    .examples = "0.2|0.5|0.7",
};

const TallyParam tally_param_smoothing = {
    .name = "smoothing",
    .type = TALLY_PARAM_REAL,
    .initial = "1.4",
    .minimum = 0,
    .maximum = 10,
    .slider_maximum = 5,
    .unit = N_("px"),
    .applies = uses_canny,
    .label = N_("Smoothing"),
    .help = N_("The standard deviation of the blur before edges are found. Raise it to ignore "
               "grain and foliage, and lower it for lines that lie close together."),
    .examples = "0|0.8|1.4|10",
};

const TallyParam tally_param_edge_low = {
    .name = "edge-low",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_AUTOMATIC | TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .minimum = 0,
    .maximum = 1,
    .applies = uses_canny,
    .label = N_("Weak edges"),
    .help = N_("The contrast down to which a strong edge is followed. Lower it if lines break up "
               "where they fade; auto is half that of strong edges."),
    .examples = "auto|0|0.03",
};

const TallyParam tally_param_edge_high = {
    .name = "edge-high",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_AUTOMATIC | TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .minimum = 0,
    .maximum = 1,
    .applies = uses_canny,
    .label = N_("Strong edges"),
    .help = N_("The contrast that starts an edge, where 1 is a step from black to white. Lower it "
               "if faint lines are missed."),
    .examples = "auto|0.05|0.3",
};

const TallyParam tally_param_gradient_window = {
    .name = "gradient-window",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "8",
    .minimum = 0,
    .maximum = 90,
    .slider_maximum = 45,
    .unit = N_("degrees"),
    .applies = uses_canny,
    .label = N_("Direction tolerance"),
    .help = N_("An edge votes only for lines within this angle of its own direction. Raise it for "
               "ragged edges; 0 lets them vote for all."),
    .examples = "0|8|30",
};

const TallyParam tally_param_angle_range = {
    .name = "angle-range",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "-90,90",
    .unit = N_("degrees"),
    .syntax = "FROM,TO",
    .check = check_angle_range,
    .label = N_("Angles"),
    .help = N_("The directions of the lines' normals, the end left out. Use -10,10 to find only "
               "upright lines, or 80,100 for level ones."),
    .examples = "-90,90|0,180|0.06,90.5|45,45|-180,180",
};

const TallyParam tally_param_angle_step = {
    .name = "angle-step",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "1",
    .minimum = 0.01,
    .maximum = 90,
    .slider_maximum = 5,
    .unit = N_("degrees"),
    .label = N_("Angle step"),
    .help = N_("The accumulator's spacing in angle. Lower it if long, thin lines in a large "
               "picture are missed."),
    .examples = "0.3|1|7",
};

const TallyParam tally_param_rho_step = {
    .name = "rho-step",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "1",
    .minimum = 0.25,
    .maximum = 64,
    .slider_maximum = 8,
    .unit = N_("px"),
    .label = N_("Distance step"),
    .help = N_("The accumulator's spacing in distance. Raise it for thick or wavy lines, or to "
               "save memory."),
    .examples = "0.25|1|2.5",
};

const TallyParam tally_param_min_votes = {
    .name = "min-votes",
    .type = TALLY_PARAM_INTEGER,
    .flags = TALLY_PARAM_AUTOMATIC,
    .initial = "auto",
    .minimum = 1,
    .maximum = 100000000,
    .label = N_("Least votes"),
    .help = N_("The pixels that a line needs. Raise it to drop weak lines; auto keeps those that "
               "chance does not explain."),
    .examples = "auto|1|5|12",
};

const TallyParam tally_param_max_lines = {
    .name = "max-lines",
    .type = TALLY_PARAM_INTEGER,
    .initial = "100",
    .minimum = 1,
    .maximum = 10000,
    .slider_maximum = 200,
    .label = N_("Most lines"),
    .help = N_("Keeps only this many of the strongest lines. Lower it to clear clutter, or to 1 "
               "for a horizon."),
    .examples = "1|7|40",
};

const TallyParam tally_param_refine = {
    .name = "refine",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "on",
    .label = N_("Fit lines to their pixels"),
    .help = N_("Refits each line to the pixels within 2 px of it, far more exactly than the steps "
               "allow. Turn it off only to compare with other programs."),
    .examples = "on|off",
};

const TallyParam tally_param_min_length = {
    .name = "min-length",
    .type = TALLY_PARAM_REAL,
    .initial = "30",
    .minimum = 0,
    .maximum = 1000000,
    .slider_maximum = 500,
    .unit = N_("px"),
    .label = N_("Shortest segment"),
    .help = N_("Shorter stretches of a line are not reported as segments. Raise it if text or "
               "texture leaves small dashes."),
    .examples = "0|5|30",
};

const TallyParam tally_param_max_gap = {
    .name = "max-gap",
    .type = TALLY_PARAM_REAL,
    .initial = "5",
    .minimum = 0,
    .maximum = 1000000,
    .slider_maximum = 100,
    .unit = N_("px"),
    .label = N_("Longest gap"),
    .help = N_("A segment goes on across gaps up to this long. Raise it to join dashed or partly "
               "hidden lines."),
    .examples = "0|5",
};

const TallyParam tally_param_accumulator_file = {
    .name = "accumulator",
    .type = TALLY_PARAM_OUTPUT,
    .flags = TALLY_PARAM_DRIVER_ONLY,
    .label = N_("Accumulator"),
    .help = N_("Write the votes here: counts to a TIFF, or a heat map to any other format."),
    .examples = "a|a|",
};

const TallyParam tally_param_edge_map_file = {
    .name = "edge-map",
    .type = TALLY_PARAM_OUTPUT,
    .flags = TALLY_PARAM_DRIVER_ONLY,
    .label = N_("Edge map"),
    .help = N_("Write the voting pixels here, white on black."),
    .examples = "e|e|",
};

const TallyParam tally_param_overlay = {
    .name = "overlay",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_GIMP_ONLY,
    .initial = "on",
    .label = N_("Draw the lines on a layer"),
    .help = N_("Adds a layer with the lines drawn faintly and their segments boldly, for checking "
               "what was found."),
};

const TallyParam tally_param_path = {
    .name = "path",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_GIMP_ONLY,
    .initial = "off",
    .label = N_("Make a path"),
    .help = N_("Adds a path with a stroke for each segment, or for the whole of a line that has "
               "none. Use it to stroke or edit the lines."),
};

const TallyParam tally_param_guides = {
    .name = "guides",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_GIMP_ONLY,
    .initial = "off",
    .label = N_("Make guides"),
    .help = N_("Adds a guide for each line within a degree of horizontal or vertical. Use it to "
               "crop or slice along them."),
};

const TallyParam tally_param_accumulator_layer = {
    .name = "accumulator",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_GIMP_ONLY | TALLY_PARAM_ADVANCED,
    .initial = "off",
    .label = N_("Add the accumulator"),
    .help = N_(
        "Adds a layer with the votes as a heat map, which shows how clearly each line stands out."),
};

const TallyParam tally_param_edge_map_layer = {
    .name = "edge-map",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_GIMP_ONLY | TALLY_PARAM_ADVANCED,
    .initial = "off",
    .label = N_("Add the edge map"),
    .help =
        N_("Adds a layer with the voting pixels, white on black. Look at it if a line is missed."),
};
