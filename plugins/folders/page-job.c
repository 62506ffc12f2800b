#include "plugins/folders/page-job.h"

#include "common/image/memory-image.h"
#include "plugins/gimp/capture.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/maps.h"
#include "plugins/gimp/results.h"
#include "plugins/gimp/shown.h"

static TallySource *open_map(void *layer, const TallyParam *param, const char *name,
                             GError **error) {
  return tally_map_source_new(*(TallyItem *)layer, param, name, error);
}

static void show_notice(void *context G_GNUC_UNUSED, const char *message) {
  gimp_message(message);
}

GPtrArray *tally_page_records(TallyEngine *engine, const TallyOptions *options, TallyItem layer,
                              GError **error) {
  g_autoptr(TallySource) source = tally_shown_source_new(layer, tally_drawable_place(layer), error);
  if (!source)
    return NULL;
  g_autoptr(TallySource) cached = tally_source_cache_lazily(source);
  g_autoptr(TallyJob) job = tally_job_new(engine, options, source);
  if (tally_can_cache_source(job))
    job->source = cached;
  job->front.notice = show_notice;
  job->capture = tally_capture_for(tally_options_filter(options), layer);
  return tally_job_open_maps(job, open_map, &layer, error) && tally_job_run(job, error)
             ? g_ptr_array_ref(job->records)
             : NULL;
}
