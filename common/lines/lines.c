/* The `lines` filter: straight lines and their segments. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/engine/mask.h"
#include "common/lines/found.h"
#include "common/lines/params.h"
#include "common/lines/plan.h"
#include "common/options/shared-params.h"

typedef struct {
  TallyJob *job;
  const TallyHoughRequest *request;
} Search;

static GArray *list_angles(const TallyOptions *options) {
  const double step = tally_options_real(options, &tally_param_angle_step);
  double range[2];
  tally_parse_numbers(tally_options_text(options, &tally_param_angle_range), 2, range);
  GArray *angles = g_array_new(FALSE, FALSE, sizeof(double));
  for (int i = 0; i == 0 || i < (range[1] - range[0]) / step - 1e-9; i++)
    g_array_append_vals(angles, &(double){round((range[0] + i * step) * 1e12) / 1e12}, 1);
  return angles;
}

static gboolean write_accumulator(const Search *search, const TallyHough *hough,
                                  const uint32_t *votes, GError **error) {
  const double step = tally_options_real(search->job->options, &tally_param_angle_step),
               first_rho = -hough->offset * hough->rho_step;
  g_autofree char *text = g_strdup_printf(
      "first-theta=%s angle-step=%s first-rho=%s rho-step=%s",
      tally_number_text(search->request->angles[0]).text, tally_number_text(step).text,
      tally_number_text(first_rho).text, tally_number_text(hough->rho_step).text);
  g_auto(GStrv) notes = g_strsplit(text, " ", -1);
  const TallyOutputInfo info = {
      .kind = TALLY_OUTPUT_ACCUMULATOR,
      .option = &tally_param_accumulator_file,
      .image = tally_raster_info(hough->angle_count, hough->rows, 1, TALLY_U32),
      .step = 1,
      .axes = {{search->request->angles[0], step}, {first_rho, hough->rho_step}},
      .band_names = (char *[]){"votes", NULL},
      .notes = notes};
  return tally_job_write_whole(
      search->job, &info,
      &(TallyBlock){tally_image_bounds(&info.image), 0, 1, votes, hough->rows, 1, 0}, error);
}

static gboolean write_edge_map(const Search *search, const TallyEdgePlan *edges,
                               const uint32_t *mask, GError **error) {
  g_autoptr(TallySource) source = tally_edge_source_new(edges, mask);
  const TallyRect all = tally_image_bounds(&source->info);
  g_autofree uint8_t *pixels = g_malloc(tally_rect_area(all));
  const TallyOutputInfo info = {.kind = TALLY_OUTPUT_MASK,
                                .option = &tally_param_edge_map_file,
                                .image = source->info,
                                .step = 1};
  const TallyBlock block = tally_planar_block(all, 0, 1, pixels);
  return source->read(source, all, pixels, error) &&
         tally_job_write_whole(search->job, &info, &block, error);
}

static gboolean read_result(void *context, const TallyHough *hough, const TallyHoughResult *result,
                            GError **error) {
  const Search *search = context;
  const TallyOptions *options = search->job->options;
  TallyLineRules rules = {.angles = search->request->angles,
                          .longest_gap = tally_options_real(options, &tally_param_max_gap),
                          .shortest_segment = tally_options_real(options, &tally_param_min_length)};
  tally_parse_numbers(tally_options_text(options, &tally_param_angle_range), 2, rules.angle_range);
  if (!tally_record_lines(tally_job_add_record(search->job), &rules, hough, result, error))
    return FALSE;
  if (result->counts->lines == 0)
    tally_job_warn(search->job, _("No lines were found"));
  return (!result->accumulator || write_accumulator(search, hough, result->accumulator, error)) &&
         (!result->mask || write_edge_map(search, &hough->edges, result->mask, error));
}

static gboolean wants(const TallyOptions *options, const TallyParam *file,
                      const TallyParam *layer) {
  return !tally_options_is_default(options, file) || tally_options_int(options, layer);
}

static gboolean has_thresholds(const TallyOptions *options) {
  return tally_options_int(options, &tally_param_edges) == TALLY_EDGES_CANNY
             ? !tally_options_is_auto(options, &tally_param_edge_low) ||
                   !tally_options_is_auto(options, &tally_param_edge_high)
             : tally_options_was_given(options, &tally_param_threshold);
}

static gboolean run(TallyJob *job, const void *unplanned G_GNUC_UNUSED, GError **error) {
  const TallyOptions *options = job->options;
  g_autoptr(GArray) angles = list_angles(options);
  g_autoptr(TallySource) mask = NULL;
  const TallyHoughRequest request = {
      .edges = (TallyEdgeKind)tally_options_int(options, &tally_param_edges),
      .threshold = tally_options_real(options, &tally_param_threshold),
      .smoothing = tally_options_real(options, &tally_param_smoothing),
      .edge_low = tally_options_real(options, &tally_param_edge_low),
      .edge_high = tally_options_real(options, &tally_param_edge_high),
      .has_thresholds = has_thresholds(options),
      .gradient_window = tally_options_real(options, &tally_param_gradient_window),
      .angles = (const double *)angles->data,
      .angle_count = (int)angles->len,
      .rho_step = tally_options_real(options, &tally_param_rho_step),
      .min_votes = tally_options_is_auto(options, &tally_param_min_votes)
                       ? 0
                       : tally_options_int(options, &tally_param_min_votes),
      .max_lines = tally_options_int(options, &tally_param_max_lines),
      .refine = tally_options_int(options, &tally_param_refine),
      .keep_mask = wants(options, &tally_param_edge_map_file, &tally_param_edge_map_layer),
      .keep_accumulator =
          wants(options, &tally_param_accumulator_file, &tally_param_accumulator_layer),
  };
  return tally_job_open_mask(job, &mask, error) &&
         tally_hough_run(job, job->source, mask, &request, read_result, &(Search){job, &request},
                         error);
}

static gboolean check(const TallyOptions *options, GError **error) {
  return !(tally_options_real(options, &tally_param_edge_low) >
           tally_options_real(options, &tally_param_edge_high)) ||
         tally_fail(error, TALLY_ERROR_OPTION, _("edge-low is above edge-high"));
}

const TallyFilter tally_lines_filter = {
    .name = "lines",
    .label = N_("Find Lines"),
    .help = N_("Find straight lines and their segments with the Hough transform"),
    .example = "--min-length 100 --format csv table.png overlay.png",
    .flags = TALLY_FILTER_MEASURES,
    .result = TALLY_OUTPUT_SHAPES,
    .params = (const TallyParam *const[]){&tally_param_edges,
                                          &tally_param_threshold,
                                          &tally_param_smoothing,
                                          &tally_param_min_votes,
                                          &tally_param_max_lines,
                                          &tally_param_min_length,
                                          &tally_param_max_gap,
                                          &tally_param_overlay,
                                          &tally_param_path,
                                          &tally_param_guides,
                                          &tally_param_edge_low,
                                          &tally_param_edge_high,
                                          &tally_param_gradient_window,
                                          &tally_param_angle_range,
                                          &tally_param_angle_step,
                                          &tally_param_rho_step,
                                          &tally_param_refine,
                                          &tally_param_mask,
                                          &tally_param_accumulator_file,
                                          &tally_param_edge_map_file,
                                          &tally_param_accumulator_layer,
                                          &tally_param_edge_map_layer,
                                          NULL},
    .check = check,
    .run = run,
};
