/* The check that a command writes over nothing that it needs. */
#pragma once

#include "driver/cli/command.h"

/* Refuses outputs that would replace each other, or any file that the command reads. */
gboolean tally_check_clashes(const TallyCommand *command, GError **error);
