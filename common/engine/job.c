#include "common/engine/job.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/options/shared-params.h"

#include <sys/resource.h>
#include <unistd.h>

static void clear_timing(void *timing) {
  g_free(((TallyTiming *)timing)->device);
}

TallyJob *tally_job_new(TallyEngine *engine, const TallyOptions *options, TallySource *source) {
  TallyJob *job = g_new(TallyJob, 1);
  *job = (TallyJob){
      .engine = engine,
      .options = options,
      .source = source,
      .region = tally_image_bounds(&source->info),
      .records = g_ptr_array_new_with_free_func((GDestroyNotify)tally_record_free),
      .warnings = g_ptr_array_new_with_free_func(g_free),
      .timings = g_array_new(FALSE, FALSE, sizeof(TallyTiming)),
      .maps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tally_source_free),
      .tables = g_ptr_array_new_with_free_func(g_free),
      .progress_to = 1,
  };
  g_array_set_clear_func(job->timings, clear_timing);
  return job;
}

void tally_job_free(TallyJob *job) {
  if (!job)
    return;
  g_ptr_array_unref(job->records);
  g_ptr_array_unref(job->warnings);
  g_array_unref(job->timings);
  g_hash_table_unref(job->maps);
  g_ptr_array_unref(job->tables);
  g_free(job->automatic_range);
  g_free(job);
}

gboolean tally_job_open_maps(TallyJob *job, TallyMapOpener open, void *context, GError **error) {
  for (const TallyParam *const *param = tally_options_params(job->options); *param; param++) {
    if ((*param)->type != TALLY_PARAM_MAP || tally_options_is_default(job->options, *param))
      continue;
    TallySource *map = open(context, *param, tally_options_text(job->options, *param), error);
    if (!map) {
      g_prefix_error(error, "%s: ", (*param)->name);
      return FALSE;
    }
    g_hash_table_insert(job->maps, (void *)*param, map);
  }
  return TRUE;
}

TallySource *tally_job_map(const TallyJob *job, const TallyParam *param) {
  return g_hash_table_lookup(job->maps, param);
}

gboolean tally_job_check_map_size(const TallyJob *job, const TallyParam *param, GError **error) {
  const TallySource *map = tally_job_map(job, param);
  const TallyImageInfo *image = &job->source->info;
  return !map || (map->info.width == image->width && map->info.height == image->height) ||
         tally_fail(error, TALLY_ERROR_INPUT, _("%s: it is %d×%d pixels, and the image is %d×%d"),
                    param->name, map->info.width, map->info.height, image->width, image->height);
}

int tally_threads_allowed(const TallyOptions *options) {
  return tally_options_is_auto(options, &tally_param_threads)
             ? tally_processor_count()
             : tally_options_int(options, &tally_param_threads);
}

int tally_job_threads(const TallyJob *job) {
  return tally_threads_allowed(job->options);
}

static size_t usable_memory(void) {
  struct rlimit addresses, data;
  getrlimit(RLIMIT_AS, &addresses);
  getrlimit(RLIMIT_DATA, &data);
  return MIN((size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
             MIN(addresses.rlim_cur, data.rlim_cur));
}

size_t tally_job_memory(const TallyJob *job) {
  if (tally_options_is_auto(job->options, &tally_param_memory))
    return usable_memory() / 2;
  return (size_t)tally_options_int(job->options, &tally_param_memory) << 20;
}

gboolean tally_job_check_cancelled(const TallyJob *job, GError **error) {
  return !job->front.cancelled || !g_atomic_int_get(job->front.cancelled) ||
         tally_fail(error, TALLY_ERROR_CANCELLED, _("Cancelled"));
}

TallyRecord *tally_job_add_record(TallyJob *job) {
  TallyRecord *record = tally_record_new();
  g_ptr_array_add(job->records, record);
  return record;
}

void tally_job_warn(TallyJob *job, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(job->warnings, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

gboolean tally_job_write_whole(const TallyJob *job, const TallyOutputInfo *info,
                               const TallyBlock *block, GError **error) {
  if (!job->front.open_output)
    return TRUE;
  TallySink *sink = job->front.open_output(job->front.context, info, error);
  return sink && sink->write(sink, block, error);
}

void tally_job_set_progress_span(TallyJob *job, double from, double to) {
  job->progress_from = from;
  job->progress_to = to;
}

void tally_prepare_device(TallyEngine *engine, const TallyOptions *options) {
  const TallyDeviceChoice device = tally_device_chosen(options);
  if (device.kind == TALLY_DEVICE_CUDA)
    tally_engine_warm_up(engine, device.ordinal);
}

static gboolean apply_region(TallyJob *job, GError **error) {
  const char *text = tally_options_text(job->options, &tally_param_region);
  TallyRect wanted;
  if (!*text || !tally_parse_region(text, &wanted, NULL))
    return TRUE;
  job->region = tally_rect_intersect(wanted, job->region);
  return tally_rect_area(job->region) > 0 ||
         tally_fail(error, TALLY_ERROR_INPUT,
                    _("region: %s lies outside the image of %d×%d pixels"), text,
                    job->source->info.width, job->source->info.height);
}

/* device=cuda needs a GPU, if only a full one, even where the input leaves it nothing to do. */
static gboolean require_device(const TallyJob *job, GError **error) {
  const TallyDeviceChoice device = tally_device_chosen(job->options);
  TallyAccelerator *gpu = tally_engine_accelerator(job->engine);
  g_autoptr(GError) problem = NULL;
  if (device.kind != TALLY_DEVICE_CUDA || gpu->start(gpu, device.ordinal, &problem) ||
      tally_error_is_full_gpu(problem))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&problem));
  return FALSE;
}

static gboolean run_filter(TallyJob *job, GError **error) {
  const TallyFilter *filter = tally_options_filter(job->options);
  if (job->front.open_output || !(filter->flags & TALLY_FILTER_PAINTS))
    return filter->run(job, error);
  tally_job_add_record(job); /* it has nothing to tell but its picture */
  return TRUE;
}

gboolean tally_job_run(TallyJob *job, GError **error) {
  const TallyImageInfo *image = &job->source->info;
  if (image->width > TALLY_MAX_SIDE || image->height > TALLY_MAX_SIDE)
    return tally_fail(error, TALLY_ERROR_LIMIT,
                      _("The image is %d×%d pixels, and the limit is %d a side"), image->width,
                      image->height, TALLY_MAX_SIDE);
  tally_prepare_device(job->engine, job->options);
  if (!tally_options_check(job->options, error) || !apply_region(job, error) ||
      !run_filter(job, error) || !require_device(job, error))
    return FALSE;
  for (guint i = 0; i < job->records->len; i++)
    tally_record_add(
        job->records->pdata[i], "warnings",
        g_variant_new_strv((const char *const *)job->warnings->pdata, job->warnings->len),
        TALLY_IN_JSON);
  return TRUE;
}

TallyDeviceChoice tally_device_chosen(const TallyOptions *options) {
  TallyDeviceChoice device;
  tally_parse_device(tally_options_text(options, &tally_param_device), &device, NULL);
  return device;
}
