/* The files that each input of a command reads and writes. */
#pragma once

#include "driver/cli/command.h"

/* In a batch, fills {dir}, {stem} and {ext} in from the input. NULL for no pattern. */
char *tally_expand_name(const TallyCommand *command, const char *pattern, const char *input);

/* The file that a TALLY_PARAM_OUTPUT names, or with no parameter the main output. NULL for none. */
char *tally_output_name(const TallyCommand *command, const TallyParam *param, const char *input);

/* How many files {sheet} may make of the main output, which is then the first; 0 without it. */
int tally_sheet_files(const TallyCommand *command);
char *tally_sheet_name(const TallyCommand *command, const char *input, int sheet);

/* The file that a TALLY_PARAM_MAP names. NULL for none. */
char *tally_map_name(const TallyCommand *command, const TallyParam *param, const char *input);

/* The input and its maps; and all of its outputs. */
GPtrArray *tally_names_read(const TallyCommand *command, const char *input);
GPtrArray *tally_names_written(const TallyCommand *command, const char *input);

gboolean tally_writes_standard_output(const TallyCommand *command);
