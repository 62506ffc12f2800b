/* The room on a disk. */
#pragma once

#include <glib.h>

/* Fails, giving both sizes, if the disk that holds the existing file `path` cannot take `bytes`
 * more. */
gboolean tally_check_room(const char *path, double bytes, GError **error);
