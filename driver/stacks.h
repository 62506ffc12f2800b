/* A file's pages as one stack, for a command that measures them together. */
#pragma once

#include "driver/files/input.h"

/* From then on the input counts as having one page. The stack borrows it. */
TallySource *tally_input_open_stack(TallyInput *input, GError **error);
