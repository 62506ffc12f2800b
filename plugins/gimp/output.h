/* Where a result goes when a person has not said, and what a dialog remembers. Scripts have the
 * options' own defaults. */
#pragma once

#include "plugins/gimp/call.h"

/* A live filter where one applies to the whole layer, painting over a mask or channel, and else a
 * layer. */
TallyDestination tally_first_output(const TallyCall *call);

void tally_set_output(TallyOptions *options, TallyDestination output);

/* A transform warns of options that do not apply, but its dialog has hidden those. */
void tally_drop_idle_options(TallyOptions *options);

/* Of the plug-in's `corrections`. */
gboolean tally_has_corrections(const TallyPlugIn *plug_in, const TallyOptions *options);
void tally_forget_corrections(const TallyPlugIn *plug_in, TallyOptions *options);
void tally_forget_strokes(const TallyPlugIn *plug_in, TallyOptions *options);

/* The options to remember, which name the output only if it is not the first choice. */
char *tally_last_values(const TallyCall *call);
