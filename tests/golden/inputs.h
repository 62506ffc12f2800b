/* The pictures and maps whose results have digests. They are made in integers, so every system
 * makes the same ones, and a change to them changes every digest. */
#pragma once

#include "common/image/image.h"

/* The name may end in ":toned" or ":premultiplied". Aborts on an unknown name. */
TallySource *test_golden_input_new(const char *name);
