/* The files that each input of a command reads and writes. */
#pragma once

#include "driver/command.h"

/* In a batch, fills {dir}, {stem} and {ext} in from the input. NULL for no pattern. */
char *tally_expand_name(const TallyCommand *command, const char *pattern, const char *input);

/* Refuses outputs that would overwrite each other or any input. */
gboolean tally_check_names(const TallyCommand *command, GError **error);
