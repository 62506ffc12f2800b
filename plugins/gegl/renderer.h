/* Computes a filter's result piece by piece, and keeps each piece until its inputs change. */
#pragma once

#include "draw/stretch.h"
#include "plugins/gegl/residents.h"

typedef struct {
  const char *filter;
  gboolean measures; /* its result is a feature's values, and not a picture */
  const Babl *format;
  TallyResidents residents;

  char *options;
  TallyPlan *plan;
  TallyPlan *earlier; /* until there is a plan: one for other options, and the same inputs */
  const char *output;
  char *survey; /* what planning found in the whole picture, or NULL if it did not look */
  int64_t reach_x, reach_y; /* of a change in the input */
  char *warning;

  TallyArray result;
  TallyTiles missing;
  double pixels_per_run; /* that the GPU can do without being felt */
  gboolean has_stretch;
  TallyStretch stretch;
} TallyRenderer;

TallyRenderer *tally_renderer_new(const char *filter, gboolean measures, const TallyInput *input,
                                  GError **error);
void tally_renderer_free(TallyRenderer *renderer);
size_t tally_renderer_size(const TallyRenderer *renderer);

/* Makes `result` right in this region. If the GPU fails, the CPU does it. */
gboolean tally_renderer_render(TallyRenderer *renderer, const TallyInput *input,
                               const TallyRequest *request, TallyRegion region, GError **error);
