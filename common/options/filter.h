/* What a filter declares about itself. */
#pragma once

#include "common/image/image.h"
#include "common/options/param.h"

typedef struct TallyJob TallyJob;

typedef enum {
  TALLY_FILTER_WINDOWED = 1 << 0, /* any region of its result can be made alone */
  TALLY_FILTER_MEASURES = 1 << 1, /* its report is the point, and a picture is optional */
  TALLY_FILTER_RASTERS = 1 << 2,  /* it takes measured rasters as well as pictures */
  TALLY_FILTER_PAINTS = 1 << 3,   /* its result is a picture like its input */
  TALLY_FILTER_MOVES = 1 << 4,    /* it paints pixels elsewhere than they were, gaps included */
} TallyFilterFlags;

typedef struct {
  const char *name;
  const char *label, *help; /* translatable */
  const char *example;      /* arguments to the driver */
  TallyFilterFlags flags;
  TallyOutputKind result; /* of its main output */
  /* Ends with NULL. GIMP 3 takes arguments in this order, so new ones are only appended. */
  const TallyParam *const *params;
  /* Checks the options against each other before any input is read; may be NULL. */
  gboolean (*check)(const TallyOptions *options, GError **error);

  /* Fills `plan_size` zeroed bytes for the whole image, whatever the job's region, and declares the
   * outputs and the halo. The plan may point to the job's sources, but not to the job. */
  size_t plan_size;
  gboolean (*plan)(TallyJob *job, void *plan, GError **error);
  /* Does the job's region. Threads may run one plan at once, each with a job of its own. */
  gboolean (*run)(TallyJob *job, const void *plan, GError **error);
  void (*clear)(void *plan); /* also after planning has failed; may be NULL */
} TallyFilter;
