/* What the parameters of the filters that stamp have in common. */
#pragma once

#include "common/options/options.h"

extern const TallyParam tally_param_rotation;

enum { TALLY_MAX_REACH = 500 };
