/* The steps of the `hough` stage, which benchmarks also time by themselves. */
#pragma once

#include "common/lines/plan.h"
#include "cuda/edges/launch.h"
#include "cuda/lines/arguments.h"

/* With the result and the accumulator zeroed. */
TallyHoughArguments tally_begin_hough(TallyQueue *queue, const TallyHoughRun *run,
                                      const TallyTile *tile);

/* What finds the voting pixels. */
TallyEdgeArguments tally_hough_edges(const TallyHoughArguments *args, const TallyTile *tile);

/* From Canny's linked edges, or from thresholded pixels, to the list of points. */
void tally_launch_listing(TallyQueue *queue, TallyEdgeArguments *edges, TallyHoughArguments *args);

void tally_launch_votes(TallyQueue *queue, TallyHoughArguments *args);

/* From the votes to the outputs, peaks and lines. */
void tally_finish_hough(TallyQueue *queue, const TallyHoughRun *run, TallyHoughArguments *args);
