#include "common/lines/stage.h"

#include "common/edges/cpu.h"
#include "common/engine/mask.h"
#include "common/lines/cpu.h"
#include "common/lines/reference.h"

/* For each pixel and each angle that an edge there would vote at. */
#define VOTING_NANOSECONDS 0.1
/* For each step of a line, with the peaks that are traced in vain. */
#define TRACING_NANOSECONDS 240.0

/* Rough counts for a photograph, with and without a given least of votes. */
enum { MOST_LINES_PER_ROW = 8, MOST_LINES_BEYOND_CHANCE = 500 };

typedef struct {
  const TallyHoughRun *run;
  TallyHoughReader read;
  void *context;
} Collector;

static gboolean collect(void *context, const TallyTile *tile, GError **error) {
  const Collector *collector = context;
  size_t size;
  const TallyHoughResult result = tally_hough_result(collector->run, tile->result, &size);
  return collector->read(collector->context, &collector->run->hough, &result, error);
}

static double nanoseconds_per_pixel(const TallyHough *hough) {
  const double votes_per_edge =
      hough->angle_count * (2.0 * hough->vote_window + 1) / TALLY_ORIENTATIONS;
  /* Each line has to claim some of its pixels, so a narrow picture has room for few. */
  const int shorter = MIN(hough->edges.width, hough->edges.height),
            likely = hough->min_votes ? MOST_LINES_PER_ROW * shorter
                                      : MIN(shorter, MOST_LINES_BEYOND_CHANCE);
  return tally_edge_nanoseconds_per_pixel(&hough->edges) + VOTING_NANOSECONDS * votes_per_edge +
         TRACING_NANOSECONDS * MIN(hough->max_lines, likely) / shorter;
}

gboolean tally_hough_run(TallyJob *job, const TallyLevelled *input, const TallyHoughRun *run,
                         TallyHoughReader read, void *context, GError **error) {
  const TallyHough *hough = &run->hough;
  const TallyRect image = tally_image_bounds(&input->picture->info);
  const gboolean whole = tally_rect_area(job->region) == tally_rect_area(image);
  g_autoptr(TallySource) part = whole ? NULL : tally_job_region_mask(job, input->mask);
  TallyStage stage = {
      .name = "hough",
      .plan = run,
      .inputs = {input->picture, whole ? input->mask : part},
      .area = image,
      .step = 1,
      .whole = TRUE,
      .cpu_scratch = {.fixed = tally_voting_bytes(hough),
                      .per_pixel = sizeof(TallyPoint) + tally_edge_bytes_per_pixel(&hough->edges)},
      .cpu_nanoseconds_per_cell = nanoseconds_per_pixel(hough),
      .reference = tally_hough_reference,
      .tuned = tally_hough_tuned,
      .collect = collect,
      .collector = &(Collector){run, read, context},
  };
  tally_hough_result(run, NULL, &stage.result.fixed);
  return tally_job_run_stage(job, &stage, error);
}
