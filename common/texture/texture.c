/* The `texture` filter: a map per feature, from a window around each pixel. */
#include "common/texture/texture.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/engine/outputs.h"
#include "common/options/shared-params.h"
#include "common/texture/quantizer.h"
#include "common/texture/windows-cpu.h"

enum { MAX_BANDS = 65535 /* as many as a TIFF holds */ };

typedef struct {
  TallyTextureSetup setup;
  TallyWindowPlan windows;
} TexturePlan;

static gboolean add_level_counts(void *totals, const TallyTile *tile,
                                 GError **error G_GNUC_UNUSED) {
  const TallyLevelCounts *centres = tile->summary;
  for (int level = 0; level < TALLY_MAX_LEVELS; level++)
    ((uint64_t *)totals)[level] += centres->counts[level];
  return TRUE;
}

static void count_centres(const void *context, const TallyTile *tile,
                          TallyTeam *team G_GNUC_UNUSED) {
  const TallyWindowPlan *plan = context;
  const TallyPixels pixels = tally_tile_pixels(tile);
  const int step = plan->shape.step;
  TallyLevelCounts *centres = memset(tile->summary, 0, sizeof *centres);
  for (int y = tile->cells.y; y < tile->cells.y + tile->cells.height; y++)
    for (int x = tile->cells.x; x < tile->cells.x + tile->cells.width; x++) {
      const int level = tally_level_at(&plan->quantizer, &pixels, x * step, y * step);
      if (level != TALLY_NO_LEVEL)
        centres->counts[level]++;
    }
}

static char **band_names(const TallyTextureSetup *setup) {
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (int channel = 0; channel < setup->channel_count; channel++)
    for (int feature = 0; feature < setup->feature_count; feature++)
      for (int direction = 0; direction < tally_texture_values_per_feature(setup); direction++) {
        g_autofree char *name = tally_texture_value_name(setup, channel, feature, direction);
        g_strv_builder_add(names, name);
      }
  return g_strv_builder_end(names);
}

/* What someone needs to make the same maps again. */
static char **notes_of(const TallyJob *job, const TallyTextureSetup *setup) {
  static const TallyParam *const recorded[] = {
      &tally_param_channel, &tally_param_levels,  &tally_param_quantize,  &tally_param_distance,
      &tally_param_angles,  &tally_param_offsets, &tally_param_combine,   &tally_param_first_level,
      &tally_param_window,  &tally_param_step,    &tally_param_bin_width, NULL};
  GPtrArray *notes = g_ptr_array_new();
  for (int i = 0; i < setup->channel_count; i++)
    g_ptr_array_add(
        notes, g_strconcat(setup->channels[i].prefix,
                           "range=", tally_number_text(setup->channels[i].scale.range[0]).text, ",",
                           tally_number_text(setup->channels[i].scale.range[1]).text, NULL));
  for (const TallyParam *const *param = recorded; *param; param++)
    if (*tally_options_text(job->options, *param) &&
        (!(*param)->applies || (*param)->applies(job->options)))
      g_ptr_array_add(
          notes, g_strconcat((*param)->name, "=", tally_options_text(job->options, *param), NULL));
  g_ptr_array_add(notes, NULL);
  return (char **)g_ptr_array_free(notes, FALSE);
}

static gboolean declare_maps(TallyJob *job, const TexturePlan *plan, GError **error) {
  const int bands = plan->setup.channel_count * tally_window_bands(&plan->windows.layout);
  if (bands > MAX_BANDS)
    return tally_fail(error, TALLY_ERROR_LIMIT,
                      _("These options make %d maps, and the limit is %d"), bands, MAX_BANDS);
  g_auto(GStrv) names = band_names(&plan->setup);
  g_auto(GStrv) notes = notes_of(job, &plan->setup);
  tally_job_declare_output(job,
                           &(TallyOutputInfo){.name = "maps",
                                              .kind = TALLY_OUTPUT_FEATURES,
                                              .image = tally_raster_info(0, 0, bands, TALLY_F32),
                                              .step = plan->windows.shape.step,
                                              .band_names = names,
                                              .notes = notes});
  return TRUE;
}

static gboolean make_plan(TallyJob *job, void *own, GError **error) {
  TexturePlan *plan = own;
  const TallyWindowShape *shape = &plan->windows.shape;
  const TallyDirections *directions = &plan->setup.directions;
  if (!tally_texture_setup_init(&plan->setup, job, &tally_param_window_features, error) ||
      !tally_window_plan_init(&plan->windows, &plan->setup, job->options, error))
    return FALSE;
  for (int i = 0; i < directions->count; i++)
    if (shape->spans[i].width == 0)
      tally_job_warn(job, _("No pair at offset %d,%d fits in a window of %d"),
                     directions->offsets[i].dx, directions->offsets[i].dy, shape->window);
  job->plan->halo = shape->window / 2;
  return declare_maps(job, plan, error);
}

static void clear_plan(void *own) {
  TexturePlan *plan = own;
  tally_window_plan_clear(&plan->windows);
  tally_texture_setup_clear(&plan->setup);
}

/* Where no maps are wanted, the warnings need only the levels of the windows' centres. */
static TallyStage centres_stage(const TallyJob *job, TallySource *mask,
                                const TallyWindowPlan *plan) {
  return (TallyStage){.name = "centres",
                      .plan = plan,
                      .inputs = {job->source, mask},
                      .area = tally_cells_within(job->region, plan->shape.step),
                      .step = plan->shape.step,
                      .summary = sizeof(TallyLevelCounts),
                      .device_scratch = {.per_pixel = sizeof(uint16_t)},
                      .cpu_nanoseconds_per_cell = 4,
                      .tuned = count_centres,
                      .collect = add_level_counts};
}

static TallyStage maps_stage(const TallyJob *job, TallySource *mask, const TallyWindowPlan *plan,
                             TallySink *sink) {
  const TallyWindowShape *shape = &plan->shape;
  const TallyRect area = tally_cells_within(job->region, shape->step);
  const int bands = tally_window_bands(&plan->layout);
  const size_t per_pair = sizeof(uint32_t) * plan->most_taps + sizeof(uint16_t);
  return (TallyStage){
      .name = "texture",
      .plan = plan,
      .inputs = {job->source, mask},
      .area = area,
      .step = shape->step,
      .halo = shape->window / 2,
      .summary = sizeof(TallyLevelCounts),
      .result = {.per_cell = sizeof(float) * bands},
      .device_scratch = {0, sizeof(uint64_t) * shape->groups * plan->layout.words,
                         sizeof(uint16_t) + per_pair * shape->groups * shape->group_size},
      .worker_scratch = tally_windows_worker_scratch(plan),
      .cpu_nanoseconds_per_cell = tally_windows_nanoseconds_per_cell(plan),
      .reference = tally_windows_reference,
      .tuned = tally_windows_tuned,
      .output = {sink, area.x, area.y, sizeof(float), bands, .planar = TRUE},
      .collect = add_level_counts,
  };
}

static gboolean map_channel(TallyJob *job, const TexturePlan *plan, int channel, TallySink *sink,
                            GError **error) {
  const TallyQuantizer *quantizer = &plan->setup.channels[channel].quantizer;
  /* With a bin width, a channel may have fewer levels than the plan's tables are for. */
  TallyTextureSetup setup = plan->setup;
  setup.levels = quantizer->levels;
  const gboolean has_own_tables = setup.levels != plan->setup.levels;
  TallyWindowPlan windows = plan->windows;
  gboolean ok = !has_own_tables || tally_window_plan_init(&windows, &setup, job->options, error);
  if (ok) {
    uint64_t level_counts[TALLY_MAX_LEVELS] = {0};
    windows.quantizer = *quantizer;
    TallyStage stage = sink ? maps_stage(job, setup.mask, &windows, sink)
                            : centres_stage(job, setup.mask, &windows);
    stage.output.band_offset = channel * stage.output.bands;
    stage.collector = level_counts;
    tally_texture_set_progress(&setup, job, channel, setup.channel_count);
    if ((ok = tally_job_run_stage(job, &stage, error)))
      tally_texture_check_spread(&setup, job, channel, level_counts);
  }
  if (has_own_tables)
    tally_window_plan_clear(&windows);
  return ok;
}

static gboolean run(TallyJob *job, const void *own, GError **error) {
  const TexturePlan *plan = own;
  const TallyTextureSetup *setup = &plan->setup;
  const TallyOutputInfo maps = tally_job_output(job, 0, job->region);
  if (tally_rect_area(tally_image_bounds(&maps.image)) == 0)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("The region holds none of the pixels that a step of %d keeps"), maps.step);
  TallyRecord *record = tally_job_add_record(job);
  tally_record_add(record, "bands", g_variant_new_strv((const char *const *)maps.band_names, -1),
                   TALLY_IN_JSON);
  tally_texture_record_ranges(setup, record);
  TallySink *sink = NULL;
  if (tally_job_wants_output(job, 0) && !(sink = tally_job_open_output(job, 0, error)))
    return FALSE;
  for (int channel = 0; channel < setup->channel_count; channel++)
    if (!map_channel(job, plan, channel, sink, error))
      return FALSE;
  return TRUE;
}

static gboolean check(const TallyOptions *options, GError **error) {
  TallyWindowShape shape;
  const int pairs = tally_window_shape_init(&shape, options);
  if (pairs > TALLY_MAX_WINDOW_PAIRS)
    return tally_fail(error, TALLY_ERROR_OPTION,
                      _("A merged window would hold %d pairs, and the limit is %d. Use a smaller "
                        "window or fewer offsets"),
                      pairs, TALLY_MAX_WINDOW_PAIRS);
  return tally_check_texture_options(options, error);
}

const TallyFilter tally_texture_filter = {
    .name = "texture",
    .label = N_("Texture Maps"),
    .help = N_(
        "Map co-occurrence features, such as contrast and entropy, in a window around each pixel"),
    .example = "--window 15 --features contrast,entropy scene.tif features.tif",
    .flags = TALLY_FILTER_WINDOWED | TALLY_FILTER_RASTERS,
    .result = TALLY_OUTPUT_FEATURES,
    .params =
        (const TallyParam *const[]){
            &tally_param_window_features, &tally_param_window, &tally_param_levels,
            &tally_param_distance, &tally_param_channel, &tally_param_range, &tally_param_quantize,
            &tally_param_angles, &tally_param_offsets, &tally_param_combine,
            &tally_param_first_level, &tally_param_step, &tally_param_mask, &tally_param_nodata,
            &tally_param_raw, &tally_param_region, &tally_param_bin_width, NULL},
    .check = check,
    .plan_size = sizeof(TexturePlan),
    .plan = make_plan,
    .run = run,
    .clear = clear_plan,
};
