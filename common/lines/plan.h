/* The `hough` stage: a whole image in; its voting pixels, accumulator and lines out. */
#pragma once

#include "common/engine/job.h"
#include "common/lines/hough.h"

/* What a filter asks of the stage. Angles are in degrees and contrasts from 0 to 1. */
typedef struct {
  TallyEdgeKind edges;
  double threshold, smoothing, edge_low, edge_high; /* the last two may be NaN */
  gboolean has_thresholds; /* the user chose them, so faint samples keep their scale */
  double gradient_window;
  const double *angles;
  int angle_count;
  double rho_step;
  int min_votes, max_lines;
  gboolean refine, keep_mask, keep_accumulator;
} TallyHoughRequest;

typedef struct {
  TallyHough hough;
  gboolean keep_mask, keep_accumulator;
} TallyHoughPlan;

/* With NULL memory, only the size means anything. */
TallyHoughResult tally_hough_result(const TallyHoughPlan *plan, void *memory, size_t *size);

/* Is handed the result, which lasts until it returns. */
typedef gboolean (*TallyHoughReader)(void *context, const TallyHough *hough,
                                     const TallyHoughResult *result, GError **error);

/* `mask` may be NULL. */
gboolean tally_hough_run(TallyJob *job, TallySource *source, TallySource *mask,
                         const TallyHoughRequest *request, TallyHoughReader read, void *context,
                         GError **error);

/* A mask of voting pixels as a black and white picture. It borrows both arguments. */
TallySource *tally_edge_source_new(const TallyEdgePlan *plan, const uint32_t *mask);

void tally_hough_reference(const void *plan, const TallyTile *tile);
void tally_hough_tuned(const void *plan, const TallyTile *tile, TallyTeam *team);
