/* Turns the words of a command line into a command. */
#pragma once

#include "driver/cli/command.h"

/* `arguments` begins with the filter's name. Clear the command even if this fails. */
gboolean tally_command_parse(TallyCommand *command, char **arguments, GError **error);
