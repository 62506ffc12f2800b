#include "common/depth/params.h"

#include "common/base/i18n.h"
#include "common/light/params.h"

const TallyParam tally_param_refine_depth = {
    .name = "refine-depth",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .choices = (const TallyChoice[]){{"auto", N_("If it is small")},
                                     {"on", N_("Always")},
                                     {"off", N_("Never")},
                                     {NULL, NULL}},
    .applies = tally_has_depth,
    .label = N_("Refine depth map"),
    .help = N_("Moves the depth map's edges to the picture's. By default a map of half the size or "
               "less is refined. Turn it on for a full-size map that is soft or has holes."),
    .examples = "auto|auto|on|off",
};

const TallyParam tally_param_strokes = {
    .name = "strokes",
    .type = TALLY_PARAM_MAP,
    .label = N_("Strokes"),
    .help = N_("A few strokes on a transparent layer, white on what is near and black on what is "
               "far. They spread over the picture, or correct the depth map if there is one."),
};

const TallyParam tally_param_rough_subject = {
    .name = "subject",
    .type = TALLY_PARAM_MAP,
    .label = N_("Subject"),
    .help = N_("A rough mask, white on the subject. It is fitted to the picture's edges, and keeps "
               "depths from spreading across them. Given alone, the fitted mask is the result. "
               "The name “embedded” takes the one that a phone stored in the photograph's file."),
};

const TallyParam tally_param_edge_reach = {
    .name = "reach",
    .type = TALLY_PARAM_INTEGER,
    .flags = TALLY_PARAM_AUTOMATIC,
    .initial = "auto",
    .minimum = 1,
    .maximum = 750,
    .slider_maximum = 200,
    .unit = N_("px"),
    .label = N_("Reach"),
    .help = N_("How far to look for the picture's edge; an outline moves up to about half of it. "
               "Raise it for a very rough selection, and lower it if thin parts are lost."),
    .examples = "auto|auto|auto|3|30",
};
