/* The files beside a picture that describe it: statistics, overviews, masks and world files. */
#pragma once

#include <glib.h>

/* Any other .hdr is a picture in its own right. */
gboolean tally_is_envi_header(const char *path);

/* Those that exist and that a reader of this file may open, even if they serve another too. */
GPtrArray *tally_side_files_read(const char *path);

/* Those that exist, and would be wrong for a new file of this name. None serves another file. */
GPtrArray *tally_side_files_owned(const char *path);

/* What to call a side file when `suffix` is added to the name of the file at `path`. */
char *tally_side_file_renamed(const char *side_file, const char *path, const char *suffix);
