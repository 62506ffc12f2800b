/* File names as people type them: in lists, and as patterns. */
#pragma once

#include <glib.h>

/* Adds the name on each line of a text, which has a 0 after its `size` bytes. `title` is for
 * messages. */
gboolean tally_read_names(const char *bytes, size_t size, const char *title, GPtrArray *names,
                          GError **error);

/* Fills in {dir}, {stem} and {ext}. */
char *tally_fill_pattern(const char *pattern, const char *input);
