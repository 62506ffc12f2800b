#include "common/stamps/params.h"

#include "common/base/i18n.h"

const TallyParam tally_param_rotation = {
    .name = "rotation",
    .type = TALLY_PARAM_REAL,
    .initial = "0",
    .minimum = -360,
    .maximum = 360,
    .unit = N_("degrees"),
    .label = N_("Rotation"),
    .help = N_("Turns the shape counter-clockwise; at 0 a point or corner is on the right. A "
               "slight turn looks less mechanical."),
    .examples = "0|17",
};
