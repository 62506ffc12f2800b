/* Which file a name leads to, and how two files compare. */
#pragma once

#include <glib.h>

/* One absolute spelling for every way to name a file, through links, whether it exists yet or not.
 */
char *tally_canonical_name(const char *name);

/* Whether it is a regular file that may not be written. The mode counts for root too. */
gboolean tally_is_write_protected(const char *path);

/* These are FALSE unless both are regular files that can be read. */
gboolean tally_file_begins_with(const char *path, const char *start_path);
gboolean tally_same_bytes(const char *path, const char *other_path);

gboolean tally_file_begins_with_text(const char *path, const char *text);

/* Sets the error and is FALSE. */
gboolean tally_cannot_write(const char *name, const char *cause, GError **error);
