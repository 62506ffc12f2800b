/* Stamping on a GPU. A filter begins, and launches its own kernel around list_emitters(). Then, for
 * each slice from the last, it launches the stamps and its own kernel around expose_slice(). */
#pragma once

#include "common/stamps/table.h"
#include "cuda/queue.h"
#include "cuda/stamps/arguments.h"

TallyStampArguments tally_begin_stamping(TallyQueue *queue, const TallyStampTable *table,
                                         TallyRect cells);

TallyGrid tally_emitting_grid(const TallyStampArguments *args);

/* Those of `args->slice`. */
void tally_launch_stamps(TallyQueue *queue, const TallyStampTable *table,
                         TallyStampArguments *args);

TallyGrid tally_exposing_grid(const TallyStampArguments *args);
