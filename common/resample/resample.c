#include "common/resample/resample.h"

#include "common/resample/cpu.h"
#include "common/resample/plan.h"

#define NANOSECONDS_PER_PLAIN_SAMPLE 5.0
#define NANOSECONDS_PER_FOOTPRINT 20.0
#define NANOSECONDS_PER_STRETCHED_TAP 1.5

enum { SAMPLES_ALONG = 8 }; /* the pixels that a cost is judged by */

static void reference(const void *plan, const TallyTile *tile) {
  const TallyResampledTile work = tally_resampled_tile(plan, tile);
  for (int y = tile->cells.y; y < tile->cells.y + tile->cells.height; y++)
    for (int x = tile->cells.x; x < tile->cells.x + tile->cells.width; x++)
      tally_resample_pixel(&work, work.plan.type, x, y);
}

/* A perspective shrinks only part of the picture, and some of that lies outside the input. */
static double mean_stretched_taps(const TallyResampling *plan, const TallyImageInfo *result) {
  size_t taps = 0;
  for (int row = 0; row < SAMPLES_ALONG; row++)
    for (int column = 0; column < SAMPLES_ALONG; column++) {
      const TallyFootprint footprint = tally_footprint_of(
          &plan->projection, (2 * column + 1) * result->width / (2 * SAMPLES_ALONG),
          (2 * row + 1) * result->height / (2 * SAMPLES_ALONG));
      if (footprint.stretched)
        taps += tally_rect_area(tally_rect_intersect(footprint.support, plan->bounds));
    }
  return (double)taps / (SAMPLES_ALONG * SAMPLES_ALONG);
}

static double nanoseconds_per_pixel(const TallyResampling *plan, const TallyImageInfo *result) {
  const double plain = NANOSECONDS_PER_PLAIN_SAMPLE * result->bands;
  if (plan->projection.most_stretch == 1)
    return plain;
  return plain + NANOSECONDS_PER_FOOTPRINT +
         NANOSECONDS_PER_STRETCHED_TAP * mean_stretched_taps(plan, result) *
             tally_divide_up(result->bands, TALLY_MIXED_AT_ONCE);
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
      .cpu_nanoseconds_per_cell = nanoseconds_per_pixel(&plan, result),
      .reference = reference,
      .tuned = tally_resample_tuned,
      .output = {.sink = sink,
                 .sample_size = tally_type_size(result->type),
                 .bands = result->bands},
  };
  return tally_job_run_stage(job, &stage, error);
}
