/* OpenEXR files. libvips would round their floats to halves, and read a Z channel as black. */
#pragma once

#include "driver/files/input.h"

#include "driver/files/libraries.h"

/* Each part of the file is a page. It fails as libvips does. */
VipsImage *tally_exr_load(TallyInput *input, int page);
