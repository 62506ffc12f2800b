/* Tells ink on paper from the things in a photograph. */
#pragma once

#include "common/straighten/reduced.h"

/* How much of what is not blank is thin marks on an even ground, from 0 to 1. */
double tally_print_along(const TallyReduced *picture, TallyXY from, TallyXY to);
double tally_print_all_over(const TallyReduced *picture);
