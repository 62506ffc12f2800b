/* OpenEXR files. libvips would round their floats to halves, and read a Z channel as black. */
#pragma once

#include "driver/input.h"

#include "driver/libraries.h"

/* Each part of the file is a page. It fails as libvips does. */
VipsImage *tally_exr_load(TallyInput *input, int page);
