/* The procedures that go through a folder. Each takes strings, and returns nothing. */
#pragma once

#include "common/options/filter.h"

enum { TALLY_MOST_ARGUMENTS = 4 };

typedef enum {
  TALLY_ASK_FILTER,
  TALLY_ASK_FOLDER,
  TALLY_ASK_NEW_FILE,
  TALLY_ASK_OPTIONS /* of the service's filter, or else of the one that was asked for before */
} TallyQuestion;

typedef struct {
  const char *name;
  TallyQuestion question;
  const char *label, *help; /* translatable */
} TallyArgument;

typedef struct {
  const char *name;
  const char *title, *menu_label, *help;                    /* translatable */
  const TallyFilter *filter;                                /* or NULL, if an argument names it */
  const TallyArgument *arguments[TALLY_MOST_ARGUMENTS + 1]; /* ends with NULL */
  gboolean (*run)(const char *const *arguments, GError **error);
} TallyService;

extern const TallyService tally_filter_folder, tally_straighten_folder, tally_measure_folder;

/* All three. Ends with NULL. */
extern const TallyService *const tally_services[];

const TallyService *tally_service_named(const char *name);

/* The arguments that every service has. */
extern const TallyArgument tally_argument_images, tally_argument_options;
