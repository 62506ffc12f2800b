#pragma once

#include <stddef.h>

/* The upper one, of at least one value. It shuffles them. */
double tally_median(double *values, size_t count);
