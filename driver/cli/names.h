/* The files that each input of a command reads and writes. */
#pragma once

#include "driver/cli/command.h"

/* In a batch, fills {dir}, {stem} and {ext} in from the input. NULL for no pattern. */
char *tally_expand_name(const TallyCommand *command, const char *pattern, const char *input);

/* The file that a TALLY_PARAM_OUTPUT names, or with no parameter the main output. NULL for none. */
char *tally_output_name(const TallyCommand *command, const TallyParam *param, const char *input);

gboolean tally_writes_standard_output(const TallyCommand *command);

/* Refuses outputs that would overwrite each other or any input. */
gboolean tally_check_names(const TallyCommand *command, GError **error);
