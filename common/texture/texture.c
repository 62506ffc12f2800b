/* The `texture` filter: a map per feature, from a window around each pixel. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/options/shared-params.h"
#include "common/texture/quantizer.h"
#include "common/texture/windows-cpu.h"

enum { MAX_BANDS = 65535 /* as many as a TIFF holds */ };

typedef struct {
  const TallyWindowPlan *plan;
  TallySink *sink;
  TallyRect area;
  int first_band, bands;
  uint64_t level_counts[TALLY_MAX_LEVELS];
} Collector;

static gboolean collect(void *context, const TallyTile *tile, GError **error) {
  Collector *collector = context;
  const TallyWindowResult *result = tile->result;
  for (int level = 0; level < TALLY_MAX_LEVELS; level++)
    collector->level_counts[level] += result->level_counts[level];
  TallyBlock block =
      tally_planar_block(tile->cells, collector->first_band, collector->bands, result->bands);
  block.rect.x -= collector->area.x;
  block.rect.y -= collector->area.y;
  return collector->sink->write(collector->sink, &block, error);
}

/* Where no maps are wanted, the warnings need only the levels of the windows' centres. */
static gboolean count_centres(void *context, const TallyTile *tile, GError **error G_GNUC_UNUSED) {
  Collector *collector = context;
  const TallyPixels pixels = tally_tile_pixels(tile);
  const int step = collector->plan->shape.step;
  for (int y = tile->cells.y; y < tile->cells.y + tile->cells.height; y++)
    for (int x = tile->cells.x; x < tile->cells.x + tile->cells.width; x++) {
      const int level = tally_level_at(&collector->plan->quantizer, &pixels, x * step, y * step);
      if (level != TALLY_NO_LEVEL)
        collector->level_counts[level]++;
    }
  return TRUE;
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
  static const TallyParam *const recorded[] = {&tally_param_channel,
                                               &tally_param_levels,
                                               &tally_param_quantize,
                                               &tally_param_distance,
                                               &tally_param_angles,
                                               &tally_param_offsets,
                                               &tally_param_combine,
                                               &tally_param_first_level,
                                               &tally_param_window,
                                               &tally_param_step,
                                               NULL};
  GPtrArray *notes = g_ptr_array_new();
  for (int i = 0; i < setup->channel_count; i++)
    g_ptr_array_add(notes, g_strdup_printf("%srange=%s,%s", setup->channels[i].prefix,
                                           tally_number_text(setup->channels[i].range[0]).text,
                                           tally_number_text(setup->channels[i].range[1]).text));
  for (const TallyParam *const *param = recorded; *param; param++)
    if (*tally_options_text(job->options, *param) &&
        (!(*param)->applies || (*param)->applies(job->options)))
      g_ptr_array_add(
          notes, g_strconcat((*param)->name, "=", tally_options_text(job->options, *param), NULL));
  g_ptr_array_add(notes, NULL);
  return (char **)g_ptr_array_free(notes, FALSE);
}

/* The sink stays NULL if the front end takes no output. */
static gboolean open_maps(TallyJob *job, const TallyTextureSetup *setup, const TallyStage *stage,
                          TallySink **sink, GError **error) {
  g_auto(GStrv) names = band_names(setup);
  g_auto(GStrv) notes = notes_of(job, setup);
  const int bands = (int)g_strv_length(names);
  if (bands > MAX_BANDS)
    return tally_fail(error, TALLY_ERROR_LIMIT,
                      _("These options make %d maps, and the limit is %d"), bands, MAX_BANDS);
  const TallyOutputInfo info = {
      .kind = TALLY_OUTPUT_FEATURES,
      .image = tally_raster_info(stage->area.width, stage->area.height, bands, TALLY_F32),
      .origin_x = stage->area.x * stage->step,
      .origin_y = stage->area.y * stage->step,
      .step = stage->step,
      .band_names = names,
      .notes = notes,
  };
  TallyRecord *record = tally_job_add_record(job);
  tally_record_add(record, "bands", g_variant_new_strv((const char *const *)names, -1),
                   TALLY_IN_JSON);
  tally_texture_record_ranges(setup, record);
  if (!job->front.open_output)
    return TRUE;
  *sink = job->front.open_output(job->front.context, &info, error);
  return *sink != NULL;
}

static TallyStage stage_of(const TallyJob *job, const TallyTextureSetup *setup,
                           const TallyWindowPlan *plan) {
  const TallyWindowShape *shape = &plan->shape;
  return (TallyStage){
      .name = "texture",
      .plan = plan,
      .inputs = {job->source, setup->mask},
      .area = tally_cells_within(job->region, shape->step),
      .step = shape->step,
      .halo = shape->window / 2,
      .result = {sizeof(TallyWindowResult), sizeof(float) * tally_window_bands(&plan->layout), 0},
      .device_scratch = {0, sizeof(uint64_t) * shape->groups * plan->layout.words,
                         sizeof(uint16_t) + sizeof(uint32_t) * plan->most_taps * shape->groups *
                                                shape->group_size},
      .worker_scratch = tally_windows_worker_scratch(plan),
      .cpu_nanoseconds_per_cell = tally_windows_nanoseconds_per_cell(plan),
      .reference = tally_windows_reference,
      .tuned = tally_windows_tuned,
      .collect = collect,
  };
}

static gboolean run(TallyJob *job, const void *unplanned G_GNUC_UNUSED, GError **error) {
  g_auto(TallyTextureSetup) setup = {0};
  if (!tally_texture_setup_init(&setup, job, &tally_param_window_features, error))
    return FALSE;
  g_auto(TallyWindowPlan) plan;
  tally_window_plan_init(&plan, &setup, job->options);
  for (int i = 0; i < setup.directions.count; i++)
    if (plan.shape.spans[i].width == 0)
      tally_job_warn(job, _("No pair at offset %d,%d fits in a window of %d"),
                     setup.directions.offsets[i].dx, setup.directions.offsets[i].dy,
                     plan.shape.window);

  TallyStage stage = stage_of(job, &setup, &plan);
  if (tally_rect_area(stage.area) == 0)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("The region holds none of the pixels that a step of %d keeps"), stage.step);
  TallySink *sink = NULL;
  if (!open_maps(job, &setup, &stage, &sink, error))
    return FALSE;
  if (!sink)
    stage = (TallyStage){.name = "survey",
                         .inputs = {job->source, setup.mask},
                         .area = stage.area,
                         .step = stage.step,
                         .collect = count_centres};
  for (int channel = 0; channel < setup.channel_count; channel++) {
    const int bands = tally_window_bands(&plan.layout);
    Collector collector = {&plan, sink, stage.area, channel * bands, bands, {0}};
    plan.quantizer = setup.channels[channel].quantizer;
    stage.collector = &collector;
    tally_texture_set_progress(&setup, job, channel, setup.channel_count);
    if (!tally_job_run_stage(job, &stage, error))
      return FALSE;
    tally_texture_check_spread(&setup, job, channel, collector.level_counts);
  }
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
            &tally_param_raw, &tally_param_region, NULL},
    .check = check,
    .run = run,
};
