/* Stamping on a GPU. A filter begins, and launches its own kernel around list_emitters(). Then, for
 * each round, it launches the stamps and its own kernel around expose_slices(). */
#pragma once

#include "common/stamps/table.h"
#include "cuda/queue.h"
#include "cuda/stamps/arguments.h"

TallyStampArguments tally_begin_stamping(TallyQueue *queue, const TallyStampTable *table,
                                         TallyRect cells);

TallyGrid tally_emitting_grid(const TallyStampArguments *args);

/* Those of `args->round`. */
void tally_launch_stamps(TallyQueue *queue, TallyStampArguments *args);

TallyGrid tally_exposing_grid(const TallyStampArguments *args);

/* A table that has column runs is convolved instead. A filter begins, launches its own kernel
 * around sum_source_rows(), then the convolving, and then its own kernel around
 * for_convolved_cell(). `even_coverage` says that every pixel is a source of the first stamp, and
 * the last channel is their coverage. */
TallyConvolvingArguments tally_begin_convolving(TallyQueue *queue, const TallyStampTable *table,
                                                TallyRect cells, gboolean even_coverage);

TallyGrid tally_source_rows_grid(const TallyConvolvingArguments *args);

void tally_launch_convolving(TallyQueue *queue, const TallyStampTable *table,
                             TallyConvolvingArguments args);
