#include "common/warp/params.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"

#include <math.h>

static gboolean check_shift(const char *text, GError **error) {
  double shift[2];
  return (tally_parse_numbers(text, 2, shift) &&
          fmax(fabs(shift[0]), fabs(shift[1])) <= TALLY_MAX_SHIFT) ||
         tally_fail(error, TALLY_ERROR_OPTION, _("“%s” is not X,Y in pixels, up to %d each way"),
                    text, TALLY_MAX_SHIFT);
}

const TallyParam tally_param_shift = {
    .name = "shift",
    .type = TALLY_PARAM_TEXT,
    .initial = "20,0",
    .unit = N_("px"),
    .syntax = "X,Y",
    .check = check_shift,
    .applies = tally_has_depth,
    .label = N_("Shift"),
    .help = N_("How far the nearest depth moves against the farthest. 1 to 2 percent of the width "
               "suits stereo; more opens larger holes."),
    .examples = "20,0|-3.3,7|0,0",
};

const TallyParam tally_param_warp_focus = {
    .name = "focus",
    .type = TALLY_PARAM_REAL,
    .initial = "0.5",
    .minimum = 0,
    .maximum = 1,
    .applies = tally_uses_focus,
    .label = N_("Focus"),
    .help = N_("The depth that stays in place, from 0 for far to 1 for near. In stereo it lies on "
               "the screen, so put it on the main subject."),
    .examples = "0|0.5",
};

const TallyParam tally_param_flow = {
    .name = "flow",
    .type = TALLY_PARAM_MAP,
    .flags = TALLY_PARAM_ADVANCED,
    .label = N_("Flow map"),
    .help = N_("Moves each pixel by its first two bands, x and y in pixels, in place of shift. Use "
               "it with optical flow or a render's motion vectors."),
};

const TallyParam tally_param_holes = {
    .name = "holes",
    .type = TALLY_PARAM_CHOICE,
    .initial = "fill",
    .choices = (const TallyChoice[]){{"fill", N_("Fill from behind")},
                                     {"transparent", N_("Transparent")},
                                     {NULL, NULL}},
    .label = N_("Holes"),
    .help = N_("What shows where no pixel lands. Make them transparent if you want to paint them "
               "yourself."),
    .examples = "fill|transparent",
};

const TallyParam tally_param_stereo = {
    .name = "stereo",
    .type = TALLY_PARAM_CHOICE,
    .initial = "off",
    .choices = (const TallyChoice[]){{"off", N_("Off")},
                                     {"anaglyph", N_("Red-cyan anaglyph")},
                                     {"side-by-side", N_("Side by side")},
                                     {NULL, NULL}},
    .label = N_("Stereo"),
    .help = N_("Makes a view for each eye: an anaglyph for red and cyan glasses, or a pair for a "
               "viewer or a headset."),
    .examples = "off|off|anaglyph|side-by-side",
};
