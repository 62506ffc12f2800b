#include "common/lens/params.h"

#include "common/base/i18n.h"

static gboolean has_blades(const TallyOptions *options) {
  return tally_options_int(options, &tally_param_blades) > 0;
}

const TallyParam tally_param_lens_radius = {
    .name = "radius",
    .type = TALLY_PARAM_REAL,
    .initial = "20",
    .minimum = 0,
    .maximum = TALLY_MAX_REACH,
    .slider_maximum = 100,
    .unit = N_("px"),
    .label = N_("Radius"),
    .help =
        N_("The blur of the depth farthest from the focus, or of everything without a depth map."),
    .examples = "0|2.5|7|20",
};

const TallyParam tally_param_lens_focus = {
    .name = "focus",
    .type = TALLY_PARAM_REAL,
    .initial = "1",
    .minimum = 0,
    .maximum = 1,
    .applies = tally_uses_focus,
    .label = N_("Focus"),
    .help = N_("The depth that stays sharp, from 0 for far to 1 for near."),
    .examples = "0|0.4|1",
};

const TallyParam tally_param_sharp_zone = {
    .name = "sharp-zone",
    .type = TALLY_PARAM_REAL,
    .initial = "0",
    .minimum = 0,
    .maximum = 1,
    .applies = tally_has_depth,
    .label = N_("Sharp zone"),
    .help = N_("How far the sharp depths reach on each side of the focus."),
    .examples = "0|0.2",
};

const TallyParam tally_param_blades = {
    .name = "blades",
    .type = TALLY_PARAM_INTEGER,
    .initial = "0",
    .minimum = 0,
    .maximum = 32,
    .slider_maximum = 12,
    .label = N_("Blades"),
    .help = N_("The aperture's corners; 0 is round."),
    .examples = "0|3|6",
};

const TallyParam tally_param_curvature = {
    .name = "curvature",
    .type = TALLY_PARAM_REAL,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "0",
    .minimum = 0,
    .maximum = 1,
    .applies = has_blades,
    .label = N_("Curvature"),
    .help = N_("Bends the blades, from straight at 0 to round at 1."),
    .examples = "0|0.5",
};

const TallyParam tally_param_highlights = {
    .name = "highlights",
    .type = TALLY_PARAM_REAL,
    .initial = "0",
    .minimum = 0,
    .maximum = 100,
    .slider_maximum = 30,
    .label = N_("Highlights"),
    .help = N_("Adds up to this many times their light to clipped, blurred pixels, so that they "
               "make discs."),
    .examples = "0|10",
};

const TallyParam tally_param_snap_edges = {
    .name = "snap-edges",
    .type = TALLY_PARAM_INTEGER,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "2",
    .minimum = 0,
    .maximum = 32,
    .slider_maximum = 8,
    .unit = N_("px"),
    .applies = tally_has_depth,
    .label = N_("Snap edges"),
    .help = N_("Hardens steps in the depth map that are blurred this far to each side; 0 is off."),
    .examples = "0|2",
};

const TallyParam tally_param_subject = {
    .name = "subject",
    .type = TALLY_PARAM_MAP,
    .label = N_("Subject"),
    .help = N_("A soft mask; what is white stays sharp and leaves no halo."),
};

const TallyParam tally_param_hidden = {
    .name = "hidden",
    .type = TALLY_PARAM_MAP,
    .flags = TALLY_PARAM_ADVANCED,
    .applies = tally_has_depth,
    .label = N_("Hidden picture"),
    .help = N_("A picture of what the foreground hides."),
};
