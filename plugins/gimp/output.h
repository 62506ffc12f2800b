/* Where a result goes when a person has not said. Scripts have the option's own default. */
#pragma once

#include "plugins/gimp/call.h"

/* A live filter where one applies to the whole layer, painting over a mask or channel, and else a
 * layer. */
TallyDestination tally_first_output(const TallyCall *call);

void tally_set_output(TallyOptions *options, TallyDestination output);
