/* What a filter declares about itself. */
#pragma once

#include "common/options/param.h"

typedef struct TallyJob TallyJob;

typedef enum {
  TALLY_FILTER_WINDOWED = 1 << 0, /* any region of its result can be made alone */
  TALLY_FILTER_MEASURES = 1 << 1, /* its report is the point, and a picture is optional */
  TALLY_FILTER_RASTERS = 1 << 2,  /* it takes measured rasters as well as pictures */
  TALLY_FILTER_PAINTS = 1 << 3,   /* its result is a picture like its input */
} TallyFilterFlags;

typedef struct {
  const char *name;
  const char *label, *help; /* translatable */
  const char *example;      /* arguments to the driver */
  TallyFilterFlags flags;
  /* Ends with NULL. GIMP 3 takes arguments in this order, so new ones are only appended. */
  const TallyParam *const *params;
  /* Checks the options against each other before any input is read; may be NULL. */
  gboolean (*check)(const TallyOptions *options, GError **error);
  gboolean (*run)(TallyJob *job, GError **error);
} TallyFilter;
