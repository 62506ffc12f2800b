/* The procedures behind the folder scripts. Each takes strings, and returns nothing. */
#pragma once

#include <glib.h>

enum { TALLY_MOST_ARGUMENTS = 4 };

typedef struct {
  const char *name, *help; /* the help is translatable */
  int count;
  const char *arguments[TALLY_MOST_ARGUMENTS];
  gboolean (*run)(const char *const *arguments, GError **error);
} TallyService;

extern const TallyService tally_filter_folder, tally_measure_folder;
