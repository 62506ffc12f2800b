/* Pictures read by libvips, upright and in RGB or grey. */
#pragma once

#include "driver/libraries.h"

/* `loader` is the libvips operation that reads the file. */
TallySource *tally_picture_open(const char *loader, const char *path, int page, int *pages,
                                GError **error);
