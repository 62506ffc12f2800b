/* Works on several files of a batch at once, so that decoding, computing and encoding overlap, and
 * hands their results over in order. */
#pragma once

#include "driver/task.h"

typedef struct TallyPipeline TallyPipeline;

/* For the command's inputs. The model's own input and concurrency are not used. */
TallyPipeline *tally_pipeline_new(const TallyFileTask *model);

/* The next input's pages, as tally_file_task_run() gives them. */
GPtrArray *tally_pipeline_next(TallyPipeline *pipeline);

/* Waits for the files that have been started. */
void tally_pipeline_free(TallyPipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyPipeline, tally_pipeline_free)
