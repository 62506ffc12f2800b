#include "common/straighten/params.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"

TallyPerspective tally_perspective_chosen(const TallyOptions *options) {
  return (TallyPerspective)tally_options_int(options, &tally_param_perspective);
}

static gboolean cuts_out_sheet(const TallyOptions *options) {
  return tally_perspective_chosen(options) == TALLY_PERSPECTIVE_SHEET;
}

static gboolean corrects_perspective(const TallyOptions *options) {
  return tally_perspective_chosen(options) != TALLY_PERSPECTIVE_OFF;
}

static gboolean corrects_building(const TallyOptions *options) {
  return corrects_perspective(options) && !cuts_out_sheet(options);
}

/* They may be in brackets, as a report has them, or parted by spaces or semicolons. */
static gboolean parse_corners(const char *text, TallyQuad *quad) {
  g_auto(GStrv) words = g_strsplit_set(text, " ,;()[]", -1);
  double numbers[8];
  size_t count = 0;
  for (char **word = words; *word; word++)
    if (**word && (count == G_N_ELEMENTS(numbers) || !tally_parse_number(*word, &numbers[count++])))
      return FALSE;
  if (count < G_N_ELEMENTS(numbers))
    return FALSE;
  for (size_t i = 0; i < 4; i++)
    quad->corners[i] = (TallyXY){numbers[2 * i], numbers[2 * i + 1]};
  return TRUE;
}

gboolean tally_corners_given(const TallyOptions *options, TallyQuad *corners) {
  return cuts_out_sheet(options) &&
         parse_corners(tally_options_text(options, &tally_param_corners), corners);
}

static gboolean may_find_several(const TallyOptions *options) {
  TallyQuad corners;
  return !corrects_building(options) && !tally_corners_given(options, &corners);
}

int tally_sheets_wanted(const TallyOptions *options) {
  return may_find_several(options) ? tally_options_int(options, &tally_param_max_sheets) : 1;
}

gboolean tally_only_levels(const TallyOptions *options) {
  return !corrects_perspective(options) && tally_sheets_wanted(options) == 1;
}

/* A lone sheet has its own size, and may lie at any angle. */
static gboolean may_turn_uncut(const TallyOptions *options) {
  return !cuts_out_sheet(options) || tally_sheets_wanted(options) > 1;
}

static gboolean may_level(const TallyOptions *options) {
  return may_turn_uncut(options) && !corrects_building(options);
}

static gboolean goes_by_measuring(const TallyOptions *options) {
  TallyQuad corners;
  return tally_only_levels(options) ? tally_options_is_auto(options, &tally_param_angle)
                                    : !tally_corners_given(options, &corners);
}

static gboolean check_corners(const char *text, GError **error) {
  TallyQuad quad;
  if (!*text)
    return TRUE;
  if (!parse_corners(text, &quad))
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("“%s” is not X,Y four times, with decimal points"), text);
  for (int i = 0; i < 4; i++)
    for (int other = 0; other < i; other++)
      if (tally_distance(quad.corners[i], quad.corners[other]) < 1)
        return tally_fail(error, TALLY_ERROR_OPTION, _("Corners %d and %d coincide"), other + 1,
                          i + 1);
  const int right_turns = tally_quad_right_turns(&quad);
  if (right_turns == 0 && tally_quad_area(&quad) < 0)
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("The corners go counter-clockwise. Give them clockwise from the top left"));
  return right_turns == 4 ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("The sheet's sides cross, bend inwards or lie in one line. Give its corners "
                      "clockwise from the top left"));
}

gboolean tally_parse_colour(const char *text, double rgba[4]) {
  static const char *const names[][2] = {{"white", "#ffffffff"},
                                         {"black", "#000000ff"},
                                         {"transparent", "#ffffff00"},
                                         {"none", "#ffffff00"}};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_ascii_strcasecmp(text, names[i][0]) == 0)
      text = names[i][1];
  const size_t count = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
  if ((count != 6 && count != 8) || text[1 + count] != '\0')
    return FALSE;
  const guint64 digits = g_ascii_strtoull(text + 1, NULL, 16),
                value = count == 6 ? digits << 8 | 0xFF : digits;
  for (int i = 0; i < 4; i++)
    rgba[i] = (double)(value >> (24 - 8 * i) & 0xFF) / 255;
  return TRUE;
}

static gboolean check_background(const char *text, GError **error) {
  double rgba[4];
  return g_ascii_strcasecmp(text, "auto") == 0 || tally_parse_colour(text, rgba) ||
         tally_fail(error, TALLY_ERROR_OPTION, _("“%s” is not one of: %s"), text,
                    "auto, white, black, transparent, #RRGGBB");
}

const TallyParam tally_param_mode = {
    .name = "mode",
    .type = TALLY_PARAM_CHOICE,
    .initial = "auto",
    .choices = (const TallyChoice[]){{"auto", N_("Automatic")},
                                     {"page", N_("Page")},
                                     {"photo", N_("Photograph")},
                                     {NULL, NULL}},
    .applies = may_level,
    .label = N_("Content"),
    .help = N_("A page is levelled by its rows of text, and a photograph by its horizon and its "
               "uprights. Choose one if the automatic tilt is wrong."),
    .examples = "auto|page|photo",
};

const TallyParam tally_param_angle = {
    .name = "angle",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_AUTOMATIC,
    .initial = "auto",
    .minimum = -180,
    .maximum = 180,
    .unit = N_("degrees"),
    .applies = tally_only_levels,
    .label = N_("Tilt"),
    .help = N_("The content's counter-clockwise tilt. Give it if you know it or the measured one "
               "is wrong; auto uses the measured one."),
    .examples = "auto|auto|1.5",
};

const TallyParam tally_param_max_angle = {
    .name = "max-angle",
    .type = TALLY_PARAM_REAL,
    .initial = "20",
    .minimum = 0.1,
    .maximum = 45,
    .unit = N_("degrees"),
    .applies = may_turn_uncut,
    .label = N_("Largest tilt"),
    .help = N_("How far to search each way. Lower it if a slope or a diagonal is mistaken for the "
               "horizon."),
    .examples = "1|20|45",
};

const TallyParam tally_param_canvas = {
    .name = "canvas",
    .type = TALLY_PARAM_CHOICE,
    .initial = "keep",
    .choices = (const TallyChoice[]){{"keep", N_("Keep the size")},
                                     {"grow", N_("Grow to fit")},
                                     {"crop", N_("Crop the corners")},
                                     {NULL, NULL}},
    .applies = may_turn_uncut,
    .label = N_("Canvas"),
    .help = N_("Keep the size for scans, grow it to lose no pixel, or crop a photograph to leave "
               "no empty corner."),
};

const TallyParam tally_param_background = {
    .name = "background",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .syntax = "COLOUR",
    .check = check_background,
    .label = N_("Background"),
    .help = N_("What fills the corners: white, black, transparent or #RRGGBB. Use white for scans; "
               "auto is the median of the border."),
};

const TallyParam tally_param_min_confidence = {
    .name = "min-confidence",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "0.3",
    .minimum = 0,
    .maximum = 1,
    .applies = goes_by_measuring,
    .label = N_("Least confidence"),
    .help = N_("Below this confidence the picture is left as it is. Lower it to accept a doubtful "
               "tilt or outline."),
    .examples = "0|0.3",
};

const TallyParam tally_param_turn = {
    .name = "turn",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_GIMP_ONLY,
    .initial = "layer",
    .choices = (const TallyChoice[]){{"layer", N_("This layer")},
                                     {"image", N_("The whole image")},
                                     {"nothing", N_("Nothing; only measure")},
                                     {NULL, NULL}},
    .label = N_("Turn"),
    .help = N_("Turn the whole image if its layers must stay aligned, or nothing if you only want "
               "to know the tilt."),
};

const TallyParam tally_param_perspective = {
    .name = "perspective",
    .type = TALLY_PARAM_CHOICE,
    .initial = "off",
    .choices = (const TallyChoice[]){{"off", N_("Only level")},
                                     {"uprights", N_("Make verticals upright")},
                                     {"facade", N_("Face the wall squarely")},
                                     {"sheet", N_("Cut out a sheet")},
                                     {NULL, NULL}},
    .label = N_("Perspective"),
    .help = N_("Choose uprights for a building that leans backwards, and facade to level its main "
               "wall too. Sheet finds a page, print or whiteboard, and gives it flat and cropped."),
    .examples = "off|off|off|uprights|facade|sheet",
};

const TallyParam tally_param_perspective_strength = {
    .name = "strength",
    .type = TALLY_PARAM_REAL,
    .initial = "1",
    .minimum = 0,
    .maximum = 1,
    .applies = corrects_building,
    .label = N_("Strength"),
    .help = N_("How much of the perspective is corrected. Try 0.8 if a building looks top-heavy; "
               "at 0 it is only levelled."),
    .examples = "1|0.5",
};

const TallyParam tally_param_corners = {
    .name = "corners",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_PLACE,
    .syntax = "X,Y,X,Y,X,Y,X,Y",
    .check = check_corners,
    .applies = cuts_out_sheet,
    .label = N_("Corners"),
    .help = N_("The sheet's four corners in pixels, clockwise from its top left. Give them if the "
               "ones that were found are wrong."),
};

const TallyParam tally_param_max_sheets = {
    .name = "max-sheets",
    .type = TALLY_PARAM_INTEGER,
    .initial = "1",
    .minimum = 1,
    .maximum = 64,
    .slider_maximum = 12,
    .applies = may_find_several,
    .label = N_("Most sheets"),
    .help = N_("Raise it for several prints on a scanner's glass, or to 2 for an open book. Each "
               "sheet that is found becomes a picture of its own."),
    .examples = "1",
};

const TallyParam tally_param_focal_length = {
    .name = "focal-length",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_AUTOMATIC | TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .minimum = 5,
    .maximum = 2000,
    .slider_maximum = 200,
    .unit = N_("mm"),
    .applies = corrects_perspective,
    .label = N_("Focal length"),
    .help = N_("The lens in 35 mm terms, which fixes the result's proportions. With auto it comes "
               "from EXIF, or else from the picture's lines, or else is 28."),
    .examples = "auto|50",
};

const TallyParam tally_param_pixel_aspect = {
    .name = "pixel-aspect",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_AUTOMATIC | TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .minimum = 0.125,
    .maximum = 8,
    .label = N_("Pixel aspect"),
    .help = N_("A pixel's height over its width on the paper, about 2 for a fax. With auto it "
               "comes from the file's resolution; set 1 if that is wrong."),
    .examples = "auto|auto|2",
};
