/* Runs a command over its inputs, and reports on each in order. */
#pragma once

#include "driver/cli/command.h"

/* FALSE if any input failed. Errors have been printed. */
gboolean tally_batch_run(const TallyCommand *command);
