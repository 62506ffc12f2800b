/* Carries a call out. */
#pragma once

#include "plugins/gimp/call.h"

/* Shows the dialog if the call is interactive, computes, and changes the image. */
gboolean tally_call_run(TallyCall *call, GError **error);
