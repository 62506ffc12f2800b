#include "common/engine/outputs.h"

#include "common/engine/transfer.h"
#include "common/image/memory-image.h"

static gboolean is_windowed(const TallyJob *job) {
  return (tally_options_filter(job->options)->flags & TALLY_FILTER_WINDOWED) != 0;
}

static const TallyOutputInfo *declared(const TallyJob *job, int index) {
  return &g_array_index(job->plan->outputs, TallyOutputInfo, index);
}

void tally_job_declare_output(TallyJob *job, const TallyOutputInfo *info) {
  TallyOutputInfo kept;
  tally_output_info_copy(&kept, info);
  g_array_append_val(job->plan->outputs, kept);
}

TallyOutputInfo tally_job_output(const TallyJob *job, int index, TallyRect region) {
  TallyOutputInfo info = *declared(job, index);
  if (is_windowed(job)) {
    const TallyRect cells = tally_cells_within(region, info.step);
    info.image.width = cells.width * MAX(1, info.views);
    info.image.height = cells.height;
    info.origin_x = cells.x * info.step;
    info.origin_y = cells.y * info.step;
  }
  return info;
}

TallyRect tally_job_needs(const TallyJob *job, TallyRect region) {
  const TallyRect image = tally_image_bounds(&job->source->info);
  if (!is_windowed(job))
    return image;
  TallyRect needed = tally_rect_grown(region, job->plan->halo);
  if (job->plan->sideways)
    needed = (TallyRect){needed.x, region.y, needed.width, region.height};
  return tally_rect_intersect(needed, image);
}

gboolean tally_job_wants_output(const TallyJob *job, int index) {
  const TallyOutputInfo *info = declared(job, index);
  if (!job->front.open_output)
    return FALSE;
  if (job->front.takes_output)
    return job->front.takes_output(job->front.context, info->name);
  const TallyParam *option =
      info->option ? tally_options_find(job->options, info->name, NULL) : NULL;
  return !info->option || (option && !tally_options_is_default(job->options, option));
}

TallySink *tally_job_open_output(const TallyJob *job, int index, GError **error) {
  const TallyOutputInfo info = tally_job_output(job, index, job->region);
  return job->front.open_output(job->front.context, &info, error);
}

gboolean tally_job_write_output(TallyJob *job, int index, const TallyBlock *block, GError **error) {
  if (!tally_job_wants_output(job, index))
    return TRUE;
  TallySink *sink = tally_job_open_output(job, index, error);
  if (!sink || !sink->on_gpu)
    return sink && sink->write(sink, block, error);
  const TallyImageInfo image = tally_job_output(job, index, job->region).image;
  const TallyCopy copy = tally_block_copy(block, sink->layout);
  g_autoptr(TallySource) source = tally_layout_source_new(&image, &copy.from, FALSE);
  return tally_job_copy(job, source, tally_image_bounds(&image), sink, error);
}
