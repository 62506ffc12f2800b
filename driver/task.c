#include "driver/task.h"

#include "common/i18n.h"
#include "common/splat/params.h"
#include "common/tiling.h"
#include "driver/cli/console.h"
#include "driver/cli/names.h"
#include "driver/files/output.h"

enum { WORKING_BYTES_PER_PIXEL = 32 };

typedef struct {
  const TallyFileTask *task;
  TallyInput *input;
  GHashTable *outputs; /* TallyOutput by parameter, and the main one by NULL */
  GHashTable *maps;    /* TallyInput by parameter */
  GHashTable *said;    /* the set of the outputs' warnings that have been passed on */
  TallyJob *job;       /* of the page being worked on */
  int page;
} FileRun;

static void free_page_result(void *data) {
  TallyPageResult *result = data;
  g_clear_error(&result->error);
  g_ptr_array_unref(result->records);
  g_ptr_array_unref(result->messages);
  g_free(result->automatic_range);
  g_free(result);
}

static TallyPageResult *add_page_result(GPtrArray *results, int page) {
  TallyPageResult *result = g_new0(TallyPageResult, 1);
  result->number = page + 1;
  result->records = g_ptr_array_new_with_free_func((GDestroyNotify)tally_record_free);
  result->messages = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(results, result);
  return result;
}

static TallySink *open_output(void *context, const TallyOutputInfo *info, GError **error) {
  return tally_output_open(g_hash_table_lookup(((FileRun *)context)->outputs, info->option), info,
                           error);
}

static void show_progress(void *context, double fraction) {
  const FileRun *run = context;
  if (run->task->progress)
    run->task->progress(run->task->context, (run->page + fraction) / run->input->pages);
}

static void show_notice(void *context, const char *message) {
  if (!((FileRun *)context)->task->command->quiet)
    tally_say("%s", message);
}

static TallyReading reading_for(const TallyCommand *command, const TallyParam *param) {
  if (param && (param->flags & TALLY_PARAM_INDICES))
    return TALLY_READ_INDICES;
  if (param == &tally_param_depth || param == &tally_param_flow)
    return param == &tally_param_depth ? TALLY_READ_DEPTH : TALLY_READ_FLOW;
  return tally_options_filter(command->options)->flags & TALLY_FILTER_RASTERS ? TALLY_READ_RASTER
                                                                              : TALLY_READ_PICTURE;
}

/* `map_name` is NULL for the input itself. */
static void take_input_warnings(TallyJob *job, TallyInput *input, const char *map_name) {
  for (guint i = 0; i < input->warnings->len; i++)
    tally_job_warn(job, "%s%s%s", map_name ? map_name : "", map_name ? ": " : "",
                   (char *)input->warnings->pdata[i]);
  g_ptr_array_set_size(input->warnings, 0);
}

/* These stay out of the records, which are the same whatever is written. */
static void take_output_warnings(const FileRun *run, TallyOutput *output, TallyPageResult *result) {
  for (guint i = 0; !run->task->command->quiet && i < output->warnings->len; i++) {
    const char *text = output->warnings->pdata[i];
    if (g_hash_table_add(run->said, g_strdup(text)))
      g_ptr_array_add(result->messages, g_strdup_printf(_("warning: %s"), text));
  }
  g_ptr_array_set_size(output->warnings, 0);
}

/* A map with as many pages as the input gives each page its own; any other gives its first. */
static TallySource *open_map(void *context, const TallyParam *param, const char *pattern,
                             GError **error) {
  const FileRun *run = context;
  g_autofree char *name = tally_expand_name(run->task->command, pattern, run->task->input);
  TallyInput *map = g_hash_table_lookup(run->maps, param);
  if (!map && (map = tally_input_new(name, reading_for(run->task->command, param),
                                     run->task->command->dpi, error)))
    g_hash_table_insert(run->maps, (void *)param, map);
  TallySource *source =
      map ? tally_input_open_map(map, map->pages == run->input->pages ? run->page : 0, run->input,
                                 run->page, error)
          : NULL;
  if (source)
    take_input_warnings(run->job, map, name);
  else
    g_prefix_error(error, "%s: ", name);
  return source;
}

static void keep_results(const TallyCommand *command, TallyJob *job, TallyPageResult *result) {
  g_ptr_array_unref(result->records);
  result->records = g_ptr_array_ref(job->records);
  result->automatic_range = g_steal_pointer(&job->automatic_range);
  for (guint i = 0; !command->quiet && i < job->warnings->len; i++)
    g_ptr_array_add(result->messages,
                    g_strdup_printf(_("warning: %s"), (char *)job->warnings->pdata[i]));
  for (guint i = 0; command->verbose && i < job->timings->len; i++) {
    const TallyTiming *timing = &g_array_index(job->timings, TallyTiming, i);
    g_ptr_array_add(result->messages,
                    g_strdup_printf(_("%s on %s: %.1f ms, of which %.1f ms computing"),
                                    timing->stage, timing->device, timing->seconds * 1e3,
                                    timing->kernel_seconds * 1e3));
  }
}

/* In company, a page must fit its share of the memory, and is decoded before it queues for the GPU.
 */
static gboolean join_company(const FileRun *run, const TallyJob *job, GError **error) {
  const TallyImageInfo *image = &job->source->info;
  const double bytes = (double)tally_rect_area(tally_image_bounds(image)) *
                       (double)(2 * tally_pixel_size(image) + WORKING_BYTES_PER_PIXEL);
  return run->task->company == 1 ||
         (tally_check_memory(bytes, tally_job_memory(job) / run->task->company, error) &&
          tally_source_touch(job->source, error));
}

/* The main output comes last, since --skip-existing takes it to mean that all are done. */
static gboolean commit_outputs(const FileRun *run, const GList *outputs, GError **error) {
  const TallyOutput *last = g_hash_table_lookup(run->outputs, NULL);
  for (; outputs; outputs = outputs->next)
    if (outputs->data != last &&
        !tally_staged_file_commit(((TallyOutput *)outputs->data)->file, error))
      return FALSE;
  return !last || tally_staged_file_commit(last->file, error);
}

static gboolean run_page(FileRun *run, TallyPageResult *result) {
  const TallyCommand *command = run->task->command;
  GError **error = &result->error;
  g_autoptr(TallySource) source = tally_input_open(run->input, run->page, error);
  if (!source)
    return FALSE;
  g_autoptr(TallyJob) job = tally_job_new(run->task->engine, command->options, source);
  run->job = job;
  take_input_warnings(job, run->input, NULL);
  g_autoptr(GList) outputs = g_hash_table_get_values(run->outputs);
  job->front = (TallyFrontEnd){run, outputs ? open_output : NULL, show_progress, show_notice, NULL};
  for (const GList *output = outputs; output; output = output->next)
    if (!tally_output_begin_page(output->data, run->input, job, run->page, error))
      return FALSE;
  if (!join_company(run, job, error) || !tally_job_open_maps(job, open_map, run, error) ||
      !tally_job_run(job, error))
    return FALSE;
  for (const GList *output = outputs; output; output = output->next)
    if (!tally_output_end_page(output->data, error))
      return FALSE;
  if (run->page + 1 == run->input->pages && !commit_outputs(run, outputs, error))
    return FALSE;
  keep_results(command, job, result);
  for (const GList *output = outputs; output; output = output->next)
    take_output_warnings(run, output->data, result);
  return TRUE;
}

static void hide_spools(const FileRun *run, GError **error) {
  g_autoptr(GList) inputs = g_list_prepend(g_hash_table_get_values(run->maps), run->input);
  for (const GList *input = inputs; input; input = input->next)
    tally_staged_file_hide_path(((TallyInput *)input->data)->spool, error);
}

static void run_pages(FileRun *run, GPtrArray *results) {
  for (run->page = 0; run->page < run->input->pages; run->page++) {
    TallyPageResult *result = add_page_result(results, run->page);
    if (run_page(run, result))
      continue;
    hide_spools(run, &result->error);
    if (g_hash_table_size(run->outputs) > 0) {
      g_ptr_array_remove_range(results, 0, results->len - 1);
      return;
    }
  }
}

/* `param` is NULL for the main output. */
static gboolean create_output(const FileRun *run, const TallyParam *param, GError **error) {
  const TallyCommand *command = run->task->command;
  const TallyFilter *filter = tally_options_filter(command->options);
  g_autofree char *name = tally_output_name(command, param, run->task->input);
  if (!name)
    return TRUE;
  g_autofree char *folder = g_path_get_dirname(name);
  if (command->batch)
    g_mkdir_with_parents(folder, 0777); /* a failure shows when the file is made */
  TallyOutput *output = tally_output_new(
      name, filter->flags & (TALLY_FILTER_MEASURES | TALLY_FILTER_PAINTS) ? "png" : "tif",
      !param && filter == &tally_lines_filter, command->quality, error);
  return output && g_hash_table_insert(run->outputs, (void *)param, output);
}

static gboolean create_outputs(const FileRun *run, GError **error) {
  for (const TallyParam *const *param = tally_options_params(run->task->command->options); *param;
       param++)
    if (!create_output(run, *param, error))
      return FALSE;
  return create_output(run, NULL, error);
}

GPtrArray *tally_file_task_run(const TallyFileTask *task) {
  const TallyCommand *command = task->command;
  GPtrArray *results = g_ptr_array_new_with_free_func(free_page_result);
  g_autofree char *output_name = tally_output_name(command, NULL, task->input);
  if (command->skip_existing && g_file_test(output_name, G_FILE_TEST_IS_REGULAR)) {
    TallyRecord *record = tally_record_new();
    record->unchanged = TRUE;
    g_ptr_array_add(add_page_result(results, 0)->records, record);
    return results;
  }
  GError *error = NULL;
  g_autoptr(TallyInput) input =
      tally_input_new(task->input, reading_for(command, NULL), command->dpi, &error);
  g_autoptr(GHashTable) outputs =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tally_output_free);
  g_autoptr(GHashTable) maps =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tally_input_free);
  g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FileRun run = {.task = task, .input = input, .outputs = outputs, .maps = maps, .said = said};
  if (input && create_outputs(&run, &error))
    run_pages(&run, results);
  else
    add_page_result(results, 0)->error = error;
  return results;
}
