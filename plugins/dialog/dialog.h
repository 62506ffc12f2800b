/* The dialog that every filter has: a preview beside a form. */
#pragma once

#include "plugins/gimp/call.h"

/* Edits the call's options. FALSE if it is cancelled. */
gboolean tally_dialog_run(TallyCall *call, TallySource *source);
