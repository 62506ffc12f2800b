/* The steps of the `hough` stage, which benchmarks also time by themselves. */
#pragma once

#include "common/lines/plan.h"
#include "cuda/lines/arguments.h"
#include "cuda/queue.h"

/* With the result and the accumulator zeroed. */
TallyHoughArguments tally_begin_hough(TallyQueue *queue, const TallyHoughPlan *plan,
                                      const TallyTile *tile);

/* From pixels to the mask of linked edges. */
void tally_launch_canny(TallyQueue *queue, TallyHoughArguments *args);

/* From those, or from thresholded pixels, to the list of points. */
void tally_launch_listing(TallyQueue *queue, TallyHoughArguments *args);

void tally_launch_votes(TallyQueue *queue, TallyHoughArguments *args);

/* From the votes to peaks and lines. */
void tally_finish_hough(TallyQueue *queue, TallyHoughArguments *args);
