#include "driver/pipeline.h"

enum { MAX_CONCURRENCY = 16 };

typedef struct {
  TallyFileTask task;
  GThread *thread;
  GPtrArray *pages; /* NULL until its thread has been joined, or if it has to run alone */
} Turn;

struct TallyPipeline {
  TallyFileTask model;
  guint concurrency, started, delivered;
  Turn turns[MAX_CONCURRENCY];
};

TallyPipeline *tally_pipeline_new(const TallyFileTask *model) {
  TallyPipeline *pipeline = g_new0(TallyPipeline, 1);
  pipeline->model = *model;
  pipeline->concurrency =
      MIN(MIN((guint)tally_threads_allowed(model->command->options), MAX_CONCURRENCY),
          model->command->inputs->len);
  return pipeline;
}

/* A file that fails is tried again alone: it may have needed all of the memory, and libvips keeps
 * one error message for all threads. */
static void *run_concurrently(void *task) {
  g_autoptr(GPtrArray) pages = tally_file_task_run(task);
  for (guint i = 0; i < pages->len; i++)
    if (((TallyPageResult *)pages->pdata[i])->error)
      return NULL;
  return g_steal_pointer(&pages);
}

static void start_turn(TallyPipeline *pipeline) {
  Turn *turn = &pipeline->turns[pipeline->started % pipeline->concurrency];
  *turn = (Turn){.task = pipeline->model};
  turn->task.input = turn->task.command->inputs->pdata[pipeline->started++];
  turn->task.concurrency = (int)pipeline->concurrency;
  turn->task.progress = NULL;
  /* A pipe could not be read a second time. */
  if (pipeline->concurrency > 1 && g_file_test(turn->task.input, G_FILE_TEST_IS_REGULAR))
    turn->thread = g_thread_try_new("file", run_concurrently, &turn->task, NULL);
}

static void await_turn(Turn *turn) {
  if (turn->thread)
    turn->pages = g_thread_join(g_steal_pointer(&turn->thread));
}

GPtrArray *tally_pipeline_next(TallyPipeline *pipeline) {
  const GPtrArray *inputs = pipeline->model.command->inputs;
  while (pipeline->started < MIN(pipeline->delivered + pipeline->concurrency, inputs->len))
    start_turn(pipeline);
  Turn *turn = &pipeline->turns[pipeline->delivered++ % pipeline->concurrency];
  pipeline->model.progress(pipeline->model.context, 0);
  await_turn(turn);
  if (turn->pages)
    return g_steal_pointer(&turn->pages);
  for (guint i = 0; i < pipeline->concurrency; i++)
    await_turn(&pipeline->turns[i]);
  TallyFileTask alone = pipeline->model;
  alone.input = turn->task.input;
  alone.concurrency = 1;
  return tally_file_task_run(&alone);
}

void tally_pipeline_free(TallyPipeline *pipeline) {
  for (guint i = 0; i < pipeline->concurrency; i++) {
    await_turn(&pipeline->turns[i]);
    g_clear_pointer(&pipeline->turns[i].pages, g_ptr_array_unref);
  }
  g_free(pipeline);
}
