/* The `warp` filter: moves each pixel forward, by depth or by a flow. */
#include "common/warp/landing.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/light/extremes.h"
#include "common/light/maps.h"
#include "common/light/pictures.h"
#include "common/options/shared-params.h"
#include "common/warp/params.h"
#include "common/warp/reference.h"

enum { LEAST_BAND_ROWS = 8 };

typedef struct {
  const TallyWarp *plan;
  TallyFrame frame;
  TallyLanding landing;
  int band_rows;
} Work;

TALLY_INLINE void land(const Work *work, TallyRect band, gboolean adds, int x, int y) {
  const TallyWarp *plan = work->plan;
  const TallyLanding *landing = &work->landing;
  const TallyFlight flight = tally_flight_of(plan, &work->frame, x, y);
  if ((flight.y >> TALLY_WARP_BITS) + 1 < band.y ||
      flight.y >> TALLY_WARP_BITS >= band.y + band.height)
    return;
  const TallyLight light = adds ? tally_decode(&plan->coding, work->frame.image,
                                               tally_rect_index(work->frame.pixels, x, y))
                                : (TallyLight){0};
  for (int corner = 0; corner < 4; corner++) {
    const int weight = tally_corner_weight(flight, corner, band, &x, &y);
    if (weight == 0)
      continue;
    const size_t cell = tally_rect_index(landing->rect, x, y);
    landing->nearest[cell] = MAX(landing->nearest[cell], flight.nearness);
    for (int channel = 0; adds && channel < plan->channels; channel++)
      tally_sums_for(plan, landing, flight, cell)[channel * tally_rect_area(landing->rect)] +=
          tally_warped_value(plan, light, channel) * weight;
  }
}

/* Each task owns a band of cells, and visits every source that can land there. */
static void land_band(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const TallyRect all = work->landing.rect,
                  band =
                      tally_rect_intersect(all, (TallyRect){all.x, all.y + task * work->band_rows,
                                                            all.width, work->band_rows});
  const TallyRect rows = {work->frame.pixels.x, band.y, work->frame.pixels.width, band.height},
                  from = tally_rect_intersect(tally_rect_grown(band, work->plan->travel),
                                              work->plan->sideways ? rows : work->frame.pixels);
  const size_t first = tally_rect_index(all, band.x, band.y), count = tally_rect_area(band);
  memset(work->landing.nearest + first, 0, sizeof(uint32_t) * count);
  for (int plane = 0; plane < TALLY_WARP_SURFACES * work->plan->channels; plane++)
    memset(work->landing.sums + plane * tally_rect_area(all) + first, 0, sizeof(uint64_t) * count);
  for (int adds = 0; adds < 2; adds++)
    for (int y = from.y; y < from.y + from.height; y++)
      for (int x = from.x; x < from.x + from.width; x++)
        land(work, band, adds, x, y);
}

static void show_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const Work *work = context;
  const TallyRect cells = work->frame.cells;
  for (int x = cells.x; x < cells.x + cells.width; x++)
    tally_show_warped(work->plan, &work->frame, &work->landing, x, cells.y + row);
}

static void warp_in_parallel(const void *plan, const TallyTile *tile, TallyTeam *team) {
  Work work = {plan, tally_tile_frame(tile), {{0}, NULL, NULL}, 0};
  const TallyRect rect = tally_landing_rect(plan, &work.frame);
  const size_t sums = tally_rect_area(rect) * TALLY_WARP_SURFACES * work.plan->channels;
  uint64_t *memory =
      tally_team_scratch(team, sizeof(uint64_t) * sums + sizeof(uint32_t) * tally_rect_area(rect));
  work.landing = (TallyLanding){rect, (uint32_t *)(memory + sums), memory};
  work.band_rows = work.plan->sideways
                       ? 1
                       : tally_max(LEAST_BAND_ROWS, tally_divide_up(rect.height, team->threads));
  tally_parallel_for(team, tally_divide_up(rect.height, work.band_rows), land_band, &work);
  tally_parallel_for(team, tile->cells.height, show_row, &work);
}

static gboolean plan_motion(TallyWarp *plan, TallyJob *job, TallySource *depth, TallySource *flow,
                            GError **error) {
  double shift[2];
  float extremes[] = {0, 0};
  tally_parse_numbers(tally_options_text(job->options, &tally_param_shift), 2, shift);
  if (!tally_read_depth(job, depth, &tally_param_warp_focus, &plan->depth_scale, &plan->focus,
                        error) ||
      (flow && !tally_survey_extremes(job, flow, extremes, error)))
    return FALSE;
  double travel = fmax(fabs(shift[0]), fabs(shift[1]));
  plan->shift_x = (float)shift[0];
  plan->shift_y = (float)shift[1];
  plan->nearness = (float)hypot(shift[0], shift[1]);
  if (flow) {
    const TallyImageInfo *stored = &tally_job_map(job, &tally_param_flow)->info;
    plan->flow_x = (float)flow->info.width / (float)stored->width;
    plan->flow_y = (float)flow->info.height / (float)stored->height;
    travel = fmaxf(-extremes[0], extremes[1]) * fmaxf(plan->flow_x, plan->flow_y);
    plan->nearness = (float)fmax(16, travel);
  }
  if (travel > TALLY_MAX_SHIFT)
    return tally_fail(error, TALLY_ERROR_LIMIT,
                      _("flow: it moves pixels by %s, and the limit is %d"),
                      tally_rounded_text(travel, 6).text, TALLY_MAX_SHIFT);
  plan->travel = (int)ceil(travel) + 1;
  plan->fill_reach = tally_options_is_default(job->options, &tally_param_holes)
                         ? (flow ? 2 : 1) * plan->travel
                         : 0;
  /* At worst every source in reach lands on one cell; by depth, only those along the shift can. */
  const double crowd = (2.0 * plan->travel + 1) * (flow ? 2.0 * plan->travel + 1 : 4);
  const int weight_bits = 2 * TALLY_WARP_BITS;
  double brightest;
  if (!tally_bound_light(job, &plan->coding, ldexp(crowd, weight_bits + 2), &brightest, error))
    return FALSE;
  const int bits = 61 - weight_bits - ilogb(crowd * brightest);
  plan->scale = ldexpf(1, bits);
  plan->unit = ldexpf(1, -bits - weight_bits);
  plan->sideways = !flow && plan->shift_y == 0;
  return TRUE;
}

static gboolean warp_view(TallyJob *job, TallyWarp plan, float share, TallySource *depth,
                          TallySource *flow, TallyPictureCollector *collector, GError **error) {
  plan.shift_x *= share;
  plan.shift_y *= share;
  plan.flow_x *= share;
  plan.flow_y *= share;
  plan.nearness *= fabsf(share);
  const TallySize scratch = {
      0, 0, sizeof(uint32_t) + sizeof(uint64_t) * TALLY_WARP_SURFACES * plan.channels};
  const TallyStage stage = {
      .name = "warp",
      .plan = &plan,
      .inputs = {job->source, depth, flow},
      .area = job->region,
      .step = 1,
      .halo = plan.travel + plan.fill_reach,
      .sideways = plan.sideways,
      .result = {0, collector->sample_size * collector->bands, 0},
      .device_scratch = scratch,
      .cpu_scratch = scratch,
      .cpu_nanoseconds_per_cell = 90,
      .reference = tally_warp_reference,
      .tuned = warp_in_parallel,
      .collect = tally_collect_picture,
      .collector = collector,
  };
  return tally_job_run_stage(job, &stage, error);
}

static gboolean run(TallyJob *job, const void *unplanned G_GNUC_UNUSED, GError **error) {
  const TallyStereo stereo = (TallyStereo)tally_options_int(job->options, &tally_param_stereo);
  g_autoptr(TallySource) depth = NULL;
  g_autoptr(TallySource) flow = NULL;

  TallyWarp plan = {0};
  if (!tally_coding_init(&plan.coding, job, error) ||
      !tally_open_map(job, &tally_param_depth, 1, &depth, error) ||
      !tally_open_map(job, &tally_param_flow, 2, &flow, error) ||
      !plan_motion(&plan, job, depth, flow, error))
    return FALSE;
  plan.channels = tally_coding_bands(&plan.coding) + 1;
  plan.result_coding = plan.coding;
  plan.result_coding.alpha |= plan.fill_reach == 0;
  plan.result_coding.colours = stereo == TALLY_STEREO_ANAGLYPH ? 3 : plan.coding.colours;
  TallyPictureCollector left;
  if (!tally_open_picture(job, &plan.result_coding, stereo == TALLY_STEREO_SIDE_BY_SIDE ? 2 : 1,
                          &left, error))
    return FALSE;
  if (stereo == TALLY_STEREO_OFF)
    return warp_view(job, plan, 1, depth, flow, &left, error);

  /* The left eye sees near things farther to the right, and looks through red. */
  TallyPictureCollector right = left;
  if (stereo == TALLY_STEREO_ANAGLYPH) {
    left.band_count = right.first_band = 1;
    right.band_count--;
  } else {
    right.x -= job->region.width;
  }
  tally_job_set_progress_span(job, 0, 0.5);
  if (!warp_view(job, plan, 0.5F, depth, flow, &left, error))
    return FALSE;
  tally_job_set_progress_span(job, 0.5, 1);
  return warp_view(job, plan, -0.5F, depth, flow, &right, error);
}

static gboolean check(const TallyOptions *options, GError **error) {
  return !tally_options_is_default(options, &tally_param_depth) ||
         !tally_options_is_default(options, &tally_param_flow) ||
         tally_fail(error, TALLY_ERROR_OPTION, _("warp needs a depth map or a flow map"));
}

const TallyFilter tally_warp_filter = {
    .name = "warp",
    .label = N_("Warp"),
    .help = N_("Move pixels by a depth or flow map, for a new viewpoint or a stereo pair"),
    .example = "--depth depth.png --shift 30,0 --stereo anaglyph photo.jpg stereo.jpg",
    .flags = TALLY_FILTER_WINDOWED | TALLY_FILTER_PAINTS,
    .result = TALLY_OUTPUT_PICTURE,
    .params = (const TallyParam *const[]){&tally_param_depth, &tally_param_invert_depth,
                                          &tally_param_shift, &tally_param_warp_focus,
                                          &tally_param_focus_at, &tally_param_holes,
                                          &tally_param_stereo, &tally_param_flow,
                                          &tally_param_depth_range, &tally_param_linear,
                                          &tally_param_stretch_maps, &tally_param_region, NULL},
    .check = check,
    .run = run,
};
