#include "common/stamps/scatter-stage.h"

#include "common/splat/gather-cpu.h"
#include "common/stamps/scatter-cpu.h"

gboolean tally_run_scatter(TallyJob *job, const TallyScatterPlan *plan, TallySource *const maps[3],
                           GError **error) {
  const TallyScatter *scatter = &plan->scatter;
  const double taps = (double)plan->taps->len / plan->stamps->len * scatter->planes;
  const gboolean gathers = scatter->gathers && scatter->reach <= TALLY_CPU_GATHER_REACH;
  TallyPictureCollector collector;
  const TallyStage stage = {
      .name = "scatter",
      .plan = plan,
      .inputs = {job->source, maps[0], maps[1], maps[2]},
      .area = job->region,
      .step = 1,
      .halo = scatter->reach + scatter->search_reach + scatter->snap_reach,
      .result = {0, tally_pixel_size(&job->source->info), 0},
      .device_scratch = {0, sizeof(int64_t) * scatter->channels + sizeof(TallyExposure),
                         2 * sizeof(int16_t) + (sizeof(TallyEmitter) + 1) * scatter->layers},
      .cpu_scratch = {gathers ? 0 : (sizeof(TallyPlacedTap) + sizeof(int32_t)) * plan->taps->len, 0,
                      gathers ? 0 : 2 * sizeof(int16_t) + sizeof(TallyListed) * scatter->layers},
      .worker_scratch =
          gathers ? tally_gather_worker_scratch(scatter) : tally_scatter_worker_scratch(scatter),
      .cpu_nanoseconds_per_cell =
          gathers ? (tally_splat_is_plain(scatter) ? 25 : 70) + 0.5 * taps
                  : 70 * scatter->layers + taps * (scatter->threshold > 0 ? 0.25 : 1),
      .reference = tally_scatter_reference,
      .tuned = gathers ? tally_gather_tuned : tally_scatter_tuned,
      .collect = tally_collect_picture,
      .collector = &collector,
  };
  return tally_open_picture(job, &scatter->coding, 1, &collector, error) &&
         tally_job_run_stage(job, &stage, error);
}
