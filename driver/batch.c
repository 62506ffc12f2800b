#include "driver/batch.h"

#include "common/i18n.h"
#include "common/report.h"
#include "common/shared-params.h"
#include "cuda/backend.h"
#include "driver/cli/console.h"
#include "driver/cli/names.h"
#include "driver/files/staged-file.h"
#include "driver/pipeline.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
  const TallyCommand *command;
  TallyReport *report;
  FILE *stream; /* for the report, or NULL if none is wanted */
  guint index;  /* of the input being worked on */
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

static void report_page(Batch *batch, const char *input, TallyPageResult *page, gboolean several) {
  g_autofree char *title =
      several ? g_strdup_printf(_("%s, page %d"), input, page->number) : g_strdup(input);
  for (guint i = 0; i < page->messages->len; i++)
    tally_say("%s: %s", title, (char *)page->messages->pdata[i]);
  compare_ranges(batch, title, page->automatic_range);
  if (page->error ||
      !tally_report_add(batch->report, input, page->number, page->records, &page->error)) {
    tally_say("%s: %s", title, page->error->message);
    tally_report_add_failure(batch->report, input, page->number, page->error->message);
    batch->failed = TRUE;
  }
}

static gboolean write_report(const Batch *batch, gboolean last) {
  g_autofree char *text = tally_report_take(batch->report, last);
  if (!batch->stream)
    return TRUE;
  if (isatty(fileno(batch->stream)))
    tally_show_progress("", 1);
  if (tally_write_text(batch->stream, text) && fflush(batch->stream) == 0)
    return TRUE;
  tally_say(_("Cannot write the report: %s"), g_strerror(errno));
  return FALSE;
}

static gboolean run_inputs(Batch *batch) {
  const TallyCommand *command = batch->command;
  g_autoptr(TallyEngine) engine = tally_engine_new(tally_cuda_new());
  tally_prepare_device(engine, command->options);
  g_autoptr(TallyPipeline) pipeline =
      tally_pipeline_new(&(TallyFileTask){command, engine, NULL, 1, show_progress, batch});
  for (; batch->index < command->inputs->len; batch->index++) {
    const char *input = command->inputs->pdata[batch->index];
    g_autoptr(GPtrArray) pages = tally_pipeline_next(pipeline);
    for (guint i = 0; i < pages->len; i++) {
      TallyPageResult *page = pages->pdata[i];
      report_page(batch, input, page, pages->len > 1 || page->number > 1);
    }
    if (!write_report(batch, batch->index + 1 == command->inputs->len))
      return FALSE;
  }
  tally_show_progress("", 1);
  return TRUE;
}

static TallyFormat choose_format(const TallyCommand *command, const TallyStagedFile *file) {
  const TallyFormat format = (TallyFormat)tally_options_int(command->options, &tally_param_format);
  if (format != TALLY_FORMAT_AUTO)
    return format;
  if (file)
    return g_str_equal(file->extension, "csv") ? TALLY_FORMAT_CSV : TALLY_FORMAT_JSON;
  return isatty(STDOUT_FILENO) ? TALLY_FORMAT_TABLE : TALLY_FORMAT_JSON;
}

static gboolean prints_report(const TallyCommand *command) {
  const gboolean asked = !tally_options_is_default(command->options, &tally_param_format) ||
                         (tally_options_filter(command->options)->flags & TALLY_FILTER_MEASURES);
  return (asked || !command->quiet) && !tally_writes_standard_output(command);
}

gboolean tally_batch_run(const TallyCommand *command) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TallyStagedFile) file =
      command->report ? tally_staged_file_new(command->report, "json", &error) : NULL;
  g_autoptr(TallyReport) report = tally_report_new(choose_format(command, file));
  Batch batch = {.command = command, .report = report};
  batch.stream = file ? fopen(file->path, "we") : prints_report(command) ? stdout : NULL;
  if (command->report && (!file || !batch.stream)) {
    tally_say("%s", error ? error->message : g_strerror(errno));
    return FALSE;
  }
  gboolean ok = run_inputs(&batch);
  g_free(batch.first_range);
  if (file && fclose(batch.stream) != 0)
    ok = FALSE;
  /* A lone input that fails leaves an earlier report as it was. */
  if (file && ok && (command->batch || !batch.failed) && !tally_staged_file_commit(file, &error))
    tally_say("%s", error->message);
  return ok && !error && !batch.failed;
}
