/* One page of a TIFF through libvips. */
#pragma once

#include "driver/files/tiff.h"

/* It fails as libvips does. */
VipsImage *tally_tiff_load(const char *path, const TallyTiffPage *page);
