/* Makes the turn that `straighten` asks for. */
#pragma once

#include "common/lines/straighten.h"
#include "driver/files/libraries.h"

VipsImage *tally_rotate(TallySource *picture, const TallyTurn *turn, GError **error);
