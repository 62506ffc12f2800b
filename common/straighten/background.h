/* The colour that fills what a turn leaves empty. */
#pragma once

#include "common/engine/job.h"
#include "common/report/turn.h"

/* Sets the turn's `background` and `background_was_given`. */
gboolean tally_choose_background(TallyJob *job, gboolean makes_picture, TallyTurn *turn,
                                 GError **error);
