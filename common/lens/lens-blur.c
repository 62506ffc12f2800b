/* The `lens-blur` filter: each pixel spreads over the aperture's shape, by its distance from the
 * focus. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/lens/params.h"
#include "common/light/extremes.h"
#include "common/light/maps.h"
#include "common/options/shared-params.h"
#include "common/stamps/apertures.h"
#include "common/stamps/scatter-stage.h"

enum {

  FINE_BLURS = 256, /* above these, radii are kept to one part in as many */
  /* A slice's stamps are nested, and the largest has at most 5 times the area of the smallest. So
   * with two layers, no cell is covered more often than this. */
  MOST_COVERAGE = 16,
};

static int kept_blur(int blur) {
  const int spacing =
      1 << g_bit_storage(ABS(blur) / (2 * FINE_BLURS)) >> (ABS(blur) < 2 * FINE_BLURS);
  return blur / spacing * spacing;
}

/* A pixel wide up to a radius of 4, and then a quarter wider each. */
static int signed_slice(int blur) {
  const double radius = fabs((double)blur / TALLY_BLUR_UNIT);
  const int slice =
      radius < 4.5 ? (int)(radius + 0.5) : 5 + (int)(tally_log2(radius / 4.5) / tally_log2(1.25));
  return blur < 0 ? -slice : slice;
}

static void add_apertures(TallyScatterPlan *plan, const TallyJob *job, int highest_blur) {
  const int lowest = plan->scatter.lowest_blur, farthest = signed_slice(kept_blur(lowest));
  const TallyAperture in_front = {tally_options_int(job->options, &tally_param_blades),
                                  tally_options_real(job->options, &tally_param_rotation),
                                  tally_options_real(job->options, &tally_param_curvature), 0};
  g_autofree TallyAperture *apertures = g_new(TallyAperture, highest_blur - lowest + 1);
  int count = 0;
  for (int blur = lowest; blur <= highest_blur; blur++) {
    const int kept = kept_blur(blur);
    if (blur == lowest || kept != kept_blur(blur - 1))
      apertures[count++] = (TallyAperture){in_front.blades, in_front.degrees + (kept < 0 ? 180 : 0),
                                           in_front.curvature, (double)kept / TALLY_BLUR_UNIT};
    g_array_append_vals(plan->stamp_by_blur, &(int16_t){(int16_t)(count - 1)}, 1);
  }
  tally_add_apertures(plan, apertures, count, tally_job_threads(job));
  for (int i = 0; i < count; i++)
    g_array_index(plan->stamps, TallyStamp, i).slice =
        signed_slice((int)(apertures[i].radius * TALLY_BLUR_UNIT)) - farthest;
  plan->scatter.slices = signed_slice(kept_blur(highest_blur)) - farthest + 1;
}

static gboolean plan_lens(TallyScatterPlan *plan, TallyJob *job, TallySource *depth,
                          GError **error) {
  const TallyOptions *options = job->options;
  TallyScatter *scatter = &plan->scatter;
  if (!tally_coding_init(&scatter->coding, job, error) ||
      !tally_read_depth(job, depth, &tally_param_lens_focus, &scatter->depth_scale, &scatter->focus,
                        error))
    return FALSE;
  scatter->lens = true;
  scatter->channels = tally_coding_bands(&scatter->coding) + 1;
  scatter->radius = (float)tally_options_real(options, &tally_param_lens_radius);
  scatter->sharp_zone = (float)tally_options_real(options, &tally_param_sharp_zone);
  scatter->highlights = (float)tally_options_real(options, &tally_param_highlights);
  const int highest =
      depth ? tally_blur_for(scatter, 1) : (int)rintf(scatter->radius * TALLY_BLUR_UNIT);
  scatter->lowest_blur = depth ? tally_blur_for(scatter, 0) : highest;
  if (depth) {
    scatter->layers = 2;
    scatter->search_reach = (highest - scatter->lowest_blur) / TALLY_HIDING_SLOPE + 1;
    scatter->snap_reach = tally_options_int(options, &tally_param_snap_edges);
    scatter->snap_step = MAX(2 * TALLY_BLUR_UNIT, (highest - scatter->lowest_blur) / 10);
  }
  add_apertures(plan, job, highest);

  double brightest, heaviest = 1;
  for (guint i = 0; i < plan->stamps->len; i++)
    heaviest = MAX(heaviest, 1 / (double)g_array_index(plan->stamps, TallyStamp, i).scale);
  if (!tally_bound_light(job, &scatter->coding, MOST_COVERAGE * heaviest, &brightest, error))
    return FALSE;
  const TallySource *hidden = tally_job_map(job, &tally_param_hidden);
  if (hidden && tally_type_is_float(hidden->info.type)) /* it has not been surveyed */
    brightest = TALLY_BRIGHTEST;
  if (hidden) {
    const TallyCoding coding = tally_light_map_coding(job, &hidden->info);
    scatter->hidden_srgb = coding.curved;
    scatter->hidden_premultiplied = coding.premultiplied;
  }
  tally_finish_stamps(plan,
                      MOST_COVERAGE * fmin(TALLY_BRIGHTEST, brightest * (1 + scatter->highlights)));
  return TRUE;
}

static gboolean run(TallyJob *job, const void *unplanned G_GNUC_UNUSED, GError **error) {
  g_auto(TallyScatterPlan) plan;
  g_autoptr(TallySource) depth = NULL;
  g_autoptr(TallySource) subject = NULL;
  g_autoptr(TallySource) hidden = NULL;
  tally_scatter_plan_init(&plan);
  if (!tally_open_map(job, &tally_param_depth, 1, &depth, error) ||
      !tally_open_map(job, &tally_param_subject, 1, &subject, error) ||
      !tally_open_map(job, &tally_param_hidden, 4, &hidden, error) ||
      !plan_lens(&plan, job, depth, error))
    return FALSE;
  if (subject) {
    plan.scatter.subject_scale = tally_scale_of(tally_job_map(job, &tally_param_subject));
    plan.scatter.shows_subject = true;
  } else if (job->selection && !depth) {
    /* What is not selected is the subject, which GIMP shows through the result by itself. */
    subject = tally_float_map_new(job, job->selection, 1);
    plan.scatter.subject_scale = (TallyMapScale){tally_full_scale(job->selection->info.type),
                                                 -tally_scale_of(job->selection).scale};
  }
  return tally_run_scatter(job, &plan, (TallySource *[]){depth, subject, hidden}, error);
}

static gboolean check(const TallyOptions *options, GError **error) {
  const int blades = tally_options_int(options, &tally_param_blades);
  return blades == 0 || blades >= 3 ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("blades: an aperture has 3 or more, or 0 to be round"));
}

const TallyFilter tally_lens_blur_filter = {
    .name = "lens-blur",
    .label = N_("Lens Blur"),
    .help = N_("Blur as a lens does, by a depth map or around a subject, with bokeh and no halo"),
    .example = "--depth depth.png --focus-at 800,600 --radius 30 photo.jpg blurred.jpg",
    .flags = TALLY_FILTER_WINDOWED | TALLY_FILTER_PAINTS,
    .result = TALLY_OUTPUT_PICTURE,
    .params =
        (const TallyParam *const[]){
            &tally_param_lens_radius, &tally_param_depth, &tally_param_invert_depth,
            &tally_param_lens_focus, &tally_param_focus_at, &tally_param_sharp_zone,
            &tally_param_subject, &tally_param_highlights, &tally_param_blades,
            &tally_param_rotation, &tally_param_curvature, &tally_param_depth_range,
            &tally_param_snap_edges, &tally_param_hidden, &tally_param_linear,
            &tally_param_stretch_maps, &tally_param_region, NULL},
    .check = check,
    .run = run,
};
