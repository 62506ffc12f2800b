#include "common/resample/resample.h"

#include "common/resample/cpu.h"
#include "common/resample/plan.h"

#define NANOSECONDS_PER_PLAIN_SAMPLE 5.0
#define NANOSECONDS_PER_STRETCHED_SAMPLE_TAP 2.0

static void reference(const void *plan, const TallyTile *tile) {
  const TallyResampledTile work = tally_resampled_tile(plan, tile);
  for (int y = tile->cells.y; y < tile->cells.y + tile->cells.height; y++)
    for (int x = tile->cells.x; x < tile->cells.x + tile->cells.width; x++)
      tally_resample_pixel(&work, work.plan.type, x, y);
}

static double nanoseconds_per_sample(const TallyResampling *plan) {
  return plan->projection.most_stretch == 1
             ? NANOSECONDS_PER_PLAIN_SAMPLE
             : NANOSECONDS_PER_STRETCHED_SAMPLE_TAP * tally_resampling_taps(plan);
}

gboolean tally_resample(TallyJob *job, TallySource *source, const double matrix[9],
                        const double background[4], const TallyImageInfo *result, TallySink *sink,
                        GError **error) {
  TallyResampling plan;
  if (!tally_plan_resampling(&plan, &source->info, result, matrix, background, error))
    return FALSE;
  const TallyStage stage = {
      .name = "resample",
      .plan = &plan,
      .inputs = {source},
      .area = tally_image_bounds(result),
      .step = 1,
      .reads = tally_resampling_reads,
      .result = {.per_cell = tally_pixel_size(result)},
      .cpu_nanoseconds_per_cell = nanoseconds_per_sample(&plan) * result->bands,
      .reference = reference,
      .tuned = tally_resample_tuned,
      .output = {.sink = sink,
                 .sample_size = tally_type_size(result->type),
                 .bands = result->bands},
  };
  return tally_job_run_stage(job, &stage, error);
}
