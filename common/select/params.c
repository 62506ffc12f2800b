#include "common/select/params.h"

#include "common/base/i18n.h"
#include "common/select/strokes.h"

static gboolean check_strokes(const char *text, GError **error) {
  g_autoptr(GArray) segments = tally_parse_strokes(text, error);
  return segments != NULL;
}

gboolean tally_has_sample(const TallyOptions *options) {
  g_autoptr(GArray) segments =
      tally_parse_strokes(tally_options_text(options, &tally_param_brush_strokes), NULL);
  for (guint i = 0; i < segments->len; i++)
    if (!g_array_index(segments, TallyBrushSegment, i).avoids)
      return TRUE;
  return !tally_options_is_default(options, &tally_param_sample);
}

const TallyParam tally_param_sample = {
    .name = "sample",
    .type = TALLY_PARAM_MAP,
    .label = N_("Sample"),
    .help = N_("A mask that is white on examples of the texture to select. Keep it clear of the "
               "texture's edges, and take in its light and its dark parts."),
};

const TallyParam tally_param_avoid = {
    .name = "avoid",
    .type = TALLY_PARAM_MAP,
    .label = N_("Avoid"),
    .help = N_("A mask that is white on examples of what not to select. Separate patches may be "
               "different textures."),
};

const TallyParam tally_param_brush_strokes = {
    .name = "strokes",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_NO_WIDGET | TALLY_PARAM_PLACE,
    .syntax = "R,X,Y[,X,Y…][;…]",
    .check = check_strokes,
    .label = N_("Strokes"),
    .help =
        N_("Brush strokes that mark examples, in place of the masks or over them. Each is a "
           "radius and the points of a path, in pixels. A negative radius marks what to avoid."),
    .examples = "2,1,1|3,0,0,20,9|4,2,2;-3,30,20,9,25|1,0,2,300,1;-2,2,100",
};

const TallyParam tally_param_texture_tolerance = {
    .name = "tolerance",
    .type = TALLY_PARAM_REAL,
    .initial = "0.5",
    .minimum = 0,
    .maximum = 1,
    .label = N_("Tolerance"),
    .help = N_("Raise it to select more of what only resembles the sample, and lower it to select "
               "less."),
    .examples = "0|0.3|0.7|1",
};

const TallyParam tally_param_texture_window = {
    .name = "window",
    .type = TALLY_PARAM_INTEGER,
    .flags = TALLY_PARAM_AUTOMATIC,
    .initial = "auto",
    .minimum = 10,
    .maximum = 1000,
    .unit = N_("px"),
    .label = N_("Window"),
    .help = N_("The scale of the texture: the side of a square that holds enough of it to tell it "
               "by. Lower it for fine grain or thin parts, and raise it for a coarse pattern. "
               "Automatic follows the picture's size."),
    .examples = "auto|10|10|16|33",
};

const TallyParam tally_param_colour_weight = {
    .name = "colour-weight",
    .type = TALLY_PARAM_REAL,
    .initial = "0.5",
    .minimum = 0,
    .maximum = 1,
    .label = N_("Colour weight"),
    .help = N_("How much colour and brightness count beside texture. At 0 only the texture counts, "
               "which suits light and shade, and at 1 only the colour."),
    .examples = "0|0.25|1",
};

const TallyParam tally_param_mask_use = {
    .name = "mode",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_GIMP_ONLY,
    .initial = "replace",
    .choices = (const TallyChoice[]){{"replace", N_("Replace the selection")},
                                     {"add", N_("Add to the selection")},
                                     {"subtract", N_("Subtract from the selection")},
                                     {"intersect", N_("Intersect with the selection")},
                                     {"channel", N_("New channel")},
                                     {"layer-mask", N_("Layer mask")},
                                     {NULL, NULL}},
    .label = N_("Mode"),
    .help = N_("What to do with the pixels that are found. A layer mask takes the place of any "
               "that the layer has."),
};
