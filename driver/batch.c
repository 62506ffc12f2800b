#include "driver/batch.h"

#include "common/base/i18n.h"
#include "common/base/text.h"
#include "cuda/backend.h"
#include "driver/cli/console.h"
#include "driver/pipeline.h"
#include "driver/reporter.h"

typedef struct {
  const TallyCommand *command;
  guint index; /* of the input being worked on */
  char *first_range;
  gboolean ranges_differ, failed;
} Batch;

static void show_progress(void *context, double fraction) {
  const Batch *batch = context;
  const GPtrArray *inputs = batch->command->inputs;
  if (!batch->command->quiet)
    tally_show_progress(inputs->pdata[batch->index], (batch->index + fraction) / inputs->len);
}

static void compare_ranges(Batch *batch, const char *input, const char *range) {
  if (!batch->first_range)
    batch->first_range = g_strdup(range);
  if (!range || batch->ranges_differ || batch->command->quiet ||
      g_str_equal(range, batch->first_range))
    return;
  batch->ranges_differ = TRUE;
  tally_say(_("%s: warning: its automatic range %s differs from the first, %s, so their features "
              "cannot be compared. Give --range MIN,MAX"),
            input, range, batch->first_range);
}

static void tell_of_page(Batch *batch, const char *input, const TallyPageResult *page,
                         gboolean several) {
  g_autofree char *name = tally_name_text(input);
  g_autofree char *title =
      several ? g_strdup_printf(_("%s, page %d"), name, page->number) : g_strdup(name);
  for (guint i = 0; i < page->messages->len; i++)
    tally_say("%s: %s", title, (char *)page->messages->pdata[i]);
  compare_ranges(batch, title, page->automatic_range);
  if (page->error) {
    tally_say("%s: %s", title, page->error->message);
    batch->failed = TRUE;
  }
}

static gboolean run_inputs(Batch *batch, TallyEngine *engine, TallyReporter *reporter,
                           GError **error) {
  const TallyCommand *command = batch->command;
  tally_prepare_device(engine, command->options);
  g_autoptr(TallyPipeline) pipeline =
      tally_pipeline_new(&(TallyFileTask){command, engine, NULL, 1, show_progress, batch});
  gboolean reported = TRUE;
  for (; reported && batch->index < command->inputs->len; batch->index++) {
    const char *input = command->inputs->pdata[batch->index];
    g_autoptr(GPtrArray) pages = tally_pipeline_next(pipeline);
    reported = tally_reporter_add(reporter, input, pages, error);
    for (guint i = 0; i < pages->len; i++) {
      const TallyPageResult *page = pages->pdata[i];
      tell_of_page(batch, input, page, pages->len > 1 || page->number > 1);
    }
  }
  tally_show_progress("", 1);
  return reported;
}

gboolean tally_batch_run(const TallyCommand *command) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TallyReporter) reporter = tally_reporter_new(command, &error);
  Batch batch = {.command = command};
  TallyEngine *engine = tally_engine_new(tally_cuda_new());
  /* A lone input that fails leaves an earlier report as it was. */
  const gboolean ok = reporter && run_inputs(&batch, engine, reporter, &error) &&
                      tally_reporter_finish(reporter, command->batch || !batch.failed, &error);
  if (!ok)
    tally_say("%s", error->message);
  g_free(batch.first_range);
  tally_engine_free_before_exit(engine);
  return ok && !batch.failed;
}
