/* A page of an input as a source, from whichever library reads it best. */
#pragma once

#include "driver/files/input.h"

TallySource *tally_input_open(TallyInput *input, int page, GError **error);

/* Opens a map, such as a mask, so that it lies over a page of `input`. */
TallySource *tally_input_open_map(TallyInput *map, int page, const TallyInput *input,
                                  int input_page, GError **error);
