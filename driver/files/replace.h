/* Puts a finished file in the place of an earlier one, whose side files go with it. */
#pragma once

#include <glib.h>

typedef struct {
  const char *path;   /* of the finished file */
  const char *name;   /* of its target, as the user gave it */
  const char *target; /* with links followed */
  char **backup;      /* unless NULL, the earlier file is kept, and this gets its new name */
} TallyReplacement;

/* The side files that replacing this file would take away, under its own name and a link's. */
GPtrArray *tally_side_files_replaced(const char *name);

/* Renames the file to its target. On failure every file is as it was. */
gboolean tally_replace(const TallyReplacement *file, GError **error);
