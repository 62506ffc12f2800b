/* Puts a finished file in the place of an earlier one, whose side files go with it. */
#pragma once

#include "driver/files/staged-file.h"

/* The side files that replacing this file would take away, under its own name and a link's. */
GPtrArray *tally_side_files_replaced(const char *name);

/* Renames the file to its target. With `keeps_earlier`, sets its `backup`. On failure every file
 * is as it was. */
gboolean tally_replace(TallyStagedFile *file, GError **error);
