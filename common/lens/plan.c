#include "common/lens/plan.h"

#include "common/depth/reading.h"
#include "common/lens/params.h"
#include "common/light/extremes.h"
#include "common/light/maps.h"
#include "common/light/pictures.h"
#include "common/stamps/recent.h"

enum {
  FINE_BLURS = 256, /* above these, radii are kept to one part in as many */
  /* A slice's stamps are nested, and the largest has at most 5 times the area of the smallest. So
   * with two layers, no cell is covered more often than this. */
  MOST_COVERAGE = 16,
};

/* Rounds towards 0, to a spacing that doubles as the blur does. */
static int kept_blur(int blur) {
  int spacing = 1;
  while (ABS(blur) >= 2 * FINE_BLURS * spacing)
    spacing *= 2;
  return blur / spacing * spacing;
}

/* A pixel wide up to a radius of 4, and then a quarter wider each. */
static int signed_slice(int blur) {
  const double radius = fabs((double)blur / TALLY_BLUR_UNIT);
  const int slice =
      radius < 4.5 ? (int)(radius + 0.5) : 5 + (int)(tally_log2(radius / 4.5) / tally_log2(1.25));
  return blur < 0 ? -slice : slice;
}

/* One for each blur that is kept. Behind the focus, the shape is upside down. */
static int list_apertures(TallyLensPlan *plan, const TallyOptions *options,
                          TallyAperture *apertures) {
  const int blades = tally_options_int(options, &tally_param_blades);
  const double degrees = tally_options_real(options, &tally_param_rotation),
               curvature = tally_options_real(options, &tally_param_curvature);
  int count = 0;
  for (int i = 0; i < plan->blur_count; i++) {
    const int blur = plan->lens.lowest_blur + i, kept = kept_blur(blur);
    if (i == 0 || kept != kept_blur(blur - 1))
      apertures[count++] = (TallyAperture){blades, degrees + (kept < 0 ? 180 : 0), curvature,
                                           (double)kept / TALLY_BLUR_UNIT};
    plan->stamp_by_blur[i] = (int16_t)(count - 1);
  }
  return count;
}

static gboolean add_apertures(TallyLensPlan *plan, const TallyJob *job, GError **error) {
  plan->lens.stamp_by_blur = plan->stamp_by_blur =
      tally_allocate(plan->blur_count, sizeof(int16_t), error);
  if (!plan->stamp_by_blur)
    return FALSE;
  g_autofree TallyAperture *apertures = tally_allocate(plan->blur_count, sizeof *apertures, error);
  if (!apertures)
    return FALSE;
  const int count = list_apertures(plan, job->options, apertures);
  if (!tally_add_recent_apertures(job, &plan->table, apertures, count, error))
    return FALSE;
  TallyStamp *stamps = plan->table.stamps.items;
  const int farthest = signed_slice(kept_blur(plan->lens.lowest_blur));
  for (int i = 0; i < count; i++)
    stamps[i].slice = signed_slice((int)(apertures[i].radius * TALLY_BLUR_UNIT)) - farthest;
  plan->table.stamping.slices = stamps[count - 1].slice + 1;
  return TRUE;
}

static gboolean open_maps(TallyLensPlan *plan, const TallyJob *job, GError **error) {
  TallyLens *lens = &plan->lens;
  if (!tally_open_map(job, &tally_param_depth, TALLY_MAP_OF_VALUES, &plan->depth, error) ||
      !tally_open_map(job, &tally_param_subject, TALLY_MAP_OF_VALUES, &plan->subject, error) ||
      !tally_open_map(job, &tally_param_hidden, TALLY_MAP_OF_COLOURS, &plan->hidden, error))
    return FALSE;
  if (plan->subject) {
    lens->subject_scale = tally_scale_of(tally_job_map(job, &tally_param_subject));
    lens->shows_subject = true;
  } else if (job->selection && !plan->depth) {
    /* What is not selected is the subject, which GIMP shows through the result by itself. */
    plan->subject =
        tally_map_as_floats(job, job->selection, TALLY_MAP_OF_VALUES, &job->selection->info);
    lens->subject_scale = (TallyMapScale){tally_full_scale(job->selection->info.type),
                                          -tally_scale_of(job->selection).scale};
  }
  if (plan->hidden) {
    const TallyCoding coding =
        tally_light_map_coding(job, &tally_job_map(job, &tally_param_hidden)->info);
    lens->hidden_srgb = coding.curved;
    lens->hidden_premultiplied = coding.premultiplied;
  }
  return TRUE;
}

static void plan_blurs(TallyLensPlan *plan, const TallyOptions *options) {
  TallyLens *lens = &plan->lens;
  lens->radius = (float)tally_options_real(options, &tally_param_lens_radius);
  lens->sharp_zone = (float)tally_options_real(options, &tally_param_sharp_zone);
  lens->highlights = (float)tally_options_real(options, &tally_param_highlights);
  if (!plan->depth) {
    lens->lowest_blur = (int)rintf(lens->radius * TALLY_BLUR_UNIT);
    plan->blur_count = 1;
    return;
  }
  lens->lowest_blur = tally_blur_for(lens, 0);
  const int span = tally_blur_for(lens, 1) - lens->lowest_blur;
  plan->blur_count = span + 1;
  plan->table.stamping.layers = 2;
  lens->search_reach = span / TALLY_HIDING_SLOPE + 1;
  lens->snap_reach = tally_options_int(options, &tally_param_snap_edges);
  lens->snap_step = MAX(2 * TALLY_BLUR_UNIT, span / 10);
}

static gboolean choose_fixed_point(TallyLensPlan *plan, TallyJob *job, GError **error) {
  const TallyStamp *stamps = plan->table.stamps.items;
  double brightest = TALLY_BRIGHTEST, heaviest = 1;
  for (size_t i = 0; i < plan->table.stamps.count; i++)
    heaviest = MAX(heaviest, 1 / (double)stamps[i].scale);
  /* Hidden floats may be as bright as any, so a survey of the image would decide nothing. */
  const TallySource *hidden = tally_job_map(job, &tally_param_hidden);
  if (!(hidden && tally_type_is_float(hidden->info.type)) &&
      !tally_bound_light(job, &plan->lens.coding, MOST_COVERAGE * heaviest, &brightest, error))
    return FALSE;
  const double highlighted = fmin(TALLY_BRIGHTEST, brightest * (1 + plan->lens.highlights));
  return tally_finish_stamps(&plan->table, MOST_COVERAGE * highlighted, error);
}

gboolean tally_plan_lens(TallyJob *job, void *own, GError **error) {
  TallyLensPlan *plan = own;
  TallyLens *lens = &plan->lens;
  if (!open_maps(plan, job, error) || !tally_coding_init(&lens->coding, job, error) ||
      !tally_read_depth(job, &plan->depth, &tally_param_lens_focus, &lens->depth_scale,
                        &lens->focus, error))
    return FALSE;
  tally_stamp_table_init(&plan->table, &lens->coding, TRUE);
  plan_blurs(plan, job->options);
  if (!add_apertures(plan, job, error) || !choose_fixed_point(plan, job, error))
    return FALSE;
  job->plan->halo = plan->table.stamping.reach + lens->search_reach + lens->snap_reach;
  tally_declare_picture(job, &lens->coding, 1);
  return job->source->gpu_reader || tally_ready_taps_for_cpu(&plan->table, error);
}

void tally_clear_lens_plan(void *own) {
  TallyLensPlan *plan = own;
  tally_stamp_table_clear(&plan->table);
  g_free(plan->stamp_by_blur);
  tally_source_free(plan->depth);
  tally_source_free(plan->subject);
  tally_source_free(plan->hidden);
}
