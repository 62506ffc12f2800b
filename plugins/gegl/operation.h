/* The GEGL operation, of which each live filter is a class. */
#pragma once

#include "include/tally.h"
#include "plugins/gegl/forms.h"

/* The description must last as long as the process. */
void tally_register_operation(const TallyForm *form, const TallyValue *filter);
