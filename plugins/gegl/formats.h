/* Between babl's formats and the library's arrays. */
#pragma once

#include "include/tally.h"

#include <babl/babl.h>

/* The nearest format that the library takes. A layer's own is kept, so that results are exact. */
const Babl *tally_working_format(const Babl *format);

/* The same type, curve and space, with this many bands. */
const Babl *tally_format_with_bands(const Babl *working, int bands);

/* Float grey and alpha, with the same curve and space. */
const Babl *tally_format_of_greys(const Babl *working);

/* Packed, and without samples. Its table lasts as long as the process. */
TallyArray tally_array_in_format(const Babl *working, int64_t columns, int64_t rows);
