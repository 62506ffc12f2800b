/* How a result is told from somebody's own picture: by a property in its XMP, or in SVG and MVG by
 * a comment. */
#pragma once

#include "driver/files/mark-text.h"

#include <glib.h>

gboolean tally_has_mark(const char *path);
