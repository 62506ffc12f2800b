/* The `cooccurrence` filter: the matrices and features of a whole image, a mask or each label. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/engine/mask.h"
#include "common/engine/outputs.h"
#include "common/options/shared-params.h"
#include "common/texture/labels.h"
#include "common/texture/matrix.h"
#include "common/texture/pairs.h"
#include "common/texture/regions.h"
#include "common/texture/texture.h"

enum {
  BATCH_BYTES = 16 << 20,       /* of the counts of the labels that are measured together */
  REPORT_BYTES_PER_VALUE = 400, /* what a record takes, roughly */
};

typedef struct {
  TallyJob *job;
  const TallyTextureSetup *setup;
  TallySource *mask; /* of the region; may be NULL */
  size_t cells;      /* of one matrix */
  size_t counts;     /* of one region's matrices in one channel */
  size_t values;     /* of one region's features in one channel */
  uint64_t *totals;  /* by channel, the counts of all regions together */
} Measurement;

static size_t report_size(const Measurement *m, int records) {
  return (size_t)records * (m->values + 4) * m->setup->channel_count * REPORT_BYTES_PER_VALUE;
}

static gboolean count_pairs(const Measurement *m, int channel, TallySource *regions,
                            int region_count, TallyRect area, uint64_t *counts, GError **error) {
  const TallyTextureSetup *setup = m->setup;
  TallyPairPlan plan = {.quantizer = setup->channels[channel].quantizer,
                        .unpadded = m->job->source->gpu_reader != NULL,
                        .regions = region_count,
                        .offset_count = setup->directions.count};
  memcpy(plan.offsets, setup->directions.offsets, sizeof plan.offsets);
  TallyPairCollector collector = {&plan, counts};
  TallyStage stage = tally_pair_stage(&collector);
  stage.inputs[0] = m->job->source;
  stage.inputs[1] = m->mask;
  stage.inputs[2] = regions;
  stage.area = area;
  return tally_job_run_stage(m->job, &stage, error);
}

/* `values` holds the features of each channel in turn. */
static void record_features(const Measurement *m, const double *values, TallyRecord *record) {
  const TallyTextureSetup *setup = m->setup;
  const int each = tally_texture_values_per_feature(setup);
  GVariantBuilder features;
  g_variant_builder_init(&features, G_VARIANT_TYPE_VARDICT);
  for (int channel = 0; channel < setup->channel_count; channel++)
    for (int feature = 0; feature < setup->feature_count; feature++, values += each) {
      g_autofree char *name =
          g_strconcat(setup->channels[channel].prefix, setup->feature_names[feature], NULL);
      tally_add_entry(&features, name,
                      setup->combine == TALLY_COMBINE_SEPARATE ? tally_variant_doubles(values, each)
                                                               : g_variant_new_double(*values));
      for (int direction = 0; direction < each; direction++) {
        g_autofree char *column = tally_texture_value_name(setup, channel, feature, direction);
        tally_record_add(record, column, g_variant_new_double(values[direction]), TALLY_IN_COLUMNS);
      }
    }
  tally_record_add(record, "features", g_variant_builder_end(&features), TALLY_IN_JSON);
  tally_texture_record_ranges(setup, record);
}

/* As it is shown: with its transpose added, unless it is directed. */
static uint64_t *shown_matrix(const Measurement *m, int index, GError **error) {
  const size_t levels = m->setup->levels;
  const gboolean directed = tally_options_int(m->job->options, &tally_param_directed);
  const uint64_t *matrix = m->totals + index * m->cells;
  uint64_t *shown = tally_allocate(m->cells, sizeof *shown, error);
  for (size_t i = 0; shown && i < levels; i++)
    for (size_t j = 0; j < levels; j++)
      shown[i * levels + j] = matrix[i * levels + j] + (directed ? 0 : matrix[j * levels + i]);
  return shown;
}

static GVariant *matrix_variant(const Measurement *m, int channel, int direction, GError **error) {
  const TallyTextureSetup *setup = m->setup;
  uint64_t *counts = shown_matrix(m, channel * setup->directions.count + direction, error);
  if (!counts)
    return NULL;
  GVariantBuilder object;
  g_variant_builder_init(&object, G_VARIANT_TYPE_VARDICT);
  if (setup->channel_count > 1)
    tally_add_entry(&object, "channel", g_variant_new_string(setup->channels[channel].name));
  tally_add_entry(&object, "dx", g_variant_new_int32(setup->directions.offsets[direction].dx));
  tally_add_entry(&object, "dy", g_variant_new_int32(setup->directions.offsets[direction].dy));
  tally_add_entry(&object, "counts", tally_variant_take_square(counts, setup->levels));
  return g_variant_builder_end(&object);
}

typedef struct {
  const Measurement *measurement;
  const uint64_t *counts;
  double *values;
} BatchFeatures;

static void describe_region(void *context, int region, TallyWorker *worker) {
  const BatchFeatures *batch = context;
  const Measurement *m = batch->measurement;
  double *scratch = tally_worker_scratch(worker, 2 * m->cells * sizeof *scratch);
  if (scratch)
    tally_matrix_features(m->setup, batch->counts + region * m->counts,
                          batch->values + region * m->values * m->setup->channel_count, scratch);
}

static gboolean describe_regions(BatchFeatures batch, int count, GError **error) {
  const TallyJob *job = batch.measurement->job;
  g_auto(TallyTeam) team;
  tally_team_init(&team, MIN(count, tally_job_threads(job)), job->front.cancelled);
  tally_parallel_for(&team, count, describe_region, &batch);
  return tally_team_check(&team, error) && tally_job_check_cancelled(job, error);
}

static gboolean measure_whole(const Measurement *m, GError **error) {
  const TallyTextureSetup *setup = m->setup;
  g_autofree double *values =
      tally_allocate(m->values * setup->channel_count, sizeof *values, error);
  if (!values)
    return FALSE;
  g_auto(GVariantBuilder) matrices = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  for (int channel = 0; channel < setup->channel_count; channel++) {
    uint64_t *counts = m->totals + channel * m->counts;
    tally_texture_set_progress(setup, m->job, channel, setup->channel_count);
    if (!count_pairs(m, channel, NULL, 1, m->job->region, counts, error) ||
        !describe_regions((BatchFeatures){m, counts, values + channel * m->values}, 1, error))
      return FALSE;
    for (int direction = 0; direction < setup->directions.count; direction++) {
      GVariant *matrix = matrix_variant(m, channel, direction, error);
      if (!matrix)
        return FALSE;
      g_variant_builder_add_value(&matrices, matrix);
    }
  }
  TallyRecord *record = tally_job_add_record(m->job);
  record_features(m, values, record);
  tally_record_add(record, "matrices", g_variant_builder_end(&matrices), TALLY_IN_JSON);
  return TRUE;
}

static gboolean measure_batch(const Measurement *m, TallySource *labels, TallyLabel *batch,
                              int count, GError **error) {
  const int channels = m->setup->channel_count;
  g_autoptr(TallySource) regions = tally_regions_source_new(labels, batch, count, NULL);
  g_autofree double *values = tally_allocate(m->values * channels * count, sizeof *values, NULL);
  g_autofree uint64_t *pairs = tally_allocate_zeros(count, sizeof *pairs, NULL);
  if (!regions || !values || !pairs)
    return tally_out_of_memory(error);
  for (int channel = 0; channel < channels; channel++) {
    g_autofree uint64_t *counts = tally_allocate_zeros(m->counts * count, sizeof *counts, error);
    if (!counts ||
        !count_pairs(m, channel, regions, count, tally_labels_bounds(batch, count), counts,
                     error) ||
        !describe_regions((BatchFeatures){m, counts, values + channel * m->values}, count, error))
      return FALSE;
    for (int label = 0; label < count; label++)
      for (size_t i = 0; i < m->counts; i++) {
        m->totals[channel * m->counts + i] += counts[label * m->counts + i];
        pairs[label] += channel == 0 ? counts[label * m->counts + i] : 0;
      }
  }
  if (!tally_try_memory(report_size(m, count), error))
    return FALSE;
  for (int label = 0; label < count; label++) {
    TallyRecord *record = tally_job_add_record(m->job);
    tally_record_add(record, "label", g_variant_new_int64(batch[label].value), TALLY_EVERYWHERE);
    tally_record_add(record, "pixels", g_variant_new_uint64(batch[label].pixels), TALLY_EVERYWHERE);
    tally_record_add(record, "pairs", g_variant_new_uint64(pairs[label]), TALLY_EVERYWHERE);
    record_features(m, values + label * m->values * channels, record);
  }
  return TRUE;
}

static int compare_labels(const void *a, const void *b) {
  const gint64 first =
      g_variant_get_int64(tally_record_get(*(TallyRecord *const *)a, "label", TALLY_IN_JSON));
  const gint64 second =
      g_variant_get_int64(tally_record_get(*(TallyRecord *const *)b, "label", TALLY_IN_JSON));
  return (first > second) - (first < second);
}

static gboolean measure_labels(const Measurement *m, TallySource *map, GError **error) {
  tally_job_set_progress_span(m->job, m->setup->progress, m->setup->progress);
  int total;
  g_autofree TallyLabel *labels = tally_labels_survey(
      m->job, &m->setup->channels[0].quantizer.channel, m->mask, map, &total, error);
  const size_t memory = tally_job_memory(m->job);
  if (!labels || !tally_check_memory((double)report_size(m, total), memory, error))
    return FALSE;
  if (total == 0) {
    tally_job_warn(m->job, _("The labels image has no value but 0, so nothing was measured"));
    tally_job_add_record(m->job)->unchanged = TRUE;
    return TRUE;
  }
  const size_t fitting = MIN((size_t)BATCH_BYTES, memory / 16) / (m->counts * sizeof(uint32_t));
  const int size = (int)CLAMP(fitting, 1, TALLY_NO_REGION);
  for (int first = 0; first < total; first += size) {
    tally_texture_set_progress(m->setup, m->job, first / size, tally_divide_up(total, size));
    if (!measure_batch(m, map, labels + first, MIN(size, total - first), error))
      return FALSE;
  }
  qsort(m->job->records->pdata, m->job->records->len, sizeof(void *), compare_labels);
  return TRUE;
}

static void check_spreads(const Measurement *m) {
  const size_t levels = m->setup->levels;
  for (int channel = 0; channel < m->setup->channel_count; channel++) {
    uint64_t by_level[TALLY_MAX_LEVELS] = {0};
    for (size_t row = 0; row < m->counts / levels; row++) {
      const uint64_t *counts = m->totals + channel * m->counts + row * levels;
      uint64_t total = 0;
      for (size_t column = 0; column < levels; column++) {
        by_level[column] += counts[column];
        total += counts[column];
      }
      by_level[row % levels] += total;
    }
    tally_texture_check_spread(m->setup, m->job, channel, by_level);
  }
}

static gboolean write_matrices(const Measurement *m, GError **error) {
  const TallyImageInfo image = tally_job_output(m->job, 0, m->job->region).image;
  g_autofree double *counts = tally_allocate(m->cells * image.bands, sizeof *counts, error);
  if (!counts)
    return FALSE;
  for (int band = 0; band < image.bands; band++) {
    g_autofree uint64_t *shown = shown_matrix(m, band, error);
    if (!shown)
      return FALSE;
    for (size_t cell = 0; cell < m->cells; cell++)
      counts[band * m->cells + cell] = (double)shown[cell];
  }
  const TallyBlock block = tally_planar_block(tally_image_bounds(&image), 0, image.bands, counts);
  return tally_job_write_output(m->job, 0, &block, error);
}

static gboolean run(TallyJob *job, const void *plan, GError **error) {
  const TallyTextureSetup *setup = plan;
  g_autoptr(TallySource) mask = tally_job_region_mask(job, setup->mask);
  Measurement m = {job, setup, mask, .cells = (size_t)setup->levels * setup->levels};
  m.counts = m.cells * setup->directions.count;
  m.values = (size_t)setup->feature_count * tally_texture_values_per_feature(setup);
  g_autofree uint64_t *totals =
      tally_allocate_zeros(m.counts * setup->channel_count, sizeof *totals, error);
  m.totals = totals;
  TallySource *labels = tally_job_map(job, &tally_param_labels);
  if (!totals || !(labels ? measure_labels(&m, labels, error) : measure_whole(&m, error)))
    return FALSE;
  check_spreads(&m);
  return !tally_job_wants_output(job, 0) || write_matrices(&m, error);
}

static gboolean make_plan(TallyJob *job, void *plan, GError **error) {
  TallyTextureSetup *setup = plan;
  if (!tally_job_check_map_size(job, &tally_param_labels, error) ||
      !tally_texture_setup_init(setup, job, &tally_param_matrix_features, error))
    return FALSE;
  const int levels = setup->levels, bands = setup->channel_count * setup->directions.count;
  /* The counts are held as totals, in the report and in the picture. */
  if (!tally_check_memory(3.0 * sizeof(uint64_t) * levels * levels * bands, tally_job_memory(job),
                          error))
    return FALSE;
  g_auto(GStrv) names = g_new0(char *, bands + 1);
  for (int band = 0; band < bands; band++)
    names[band] = g_strconcat(setup->channels[band / setup->directions.count].prefix, "counts_",
                              setup->directions.names[band % setup->directions.count], NULL);
  tally_job_declare_output(
      job, &(TallyOutputInfo){.name = "matrices",
                              .kind = TALLY_OUTPUT_MATRIX,
                              .image = tally_raster_info(levels, levels, bands, TALLY_F64),
                              .step = 1,
                              .band_names = names});
  return TRUE;
}

static void clear_plan(void *plan) {
  tally_texture_setup_clear(plan);
}

const TallyFilter tally_cooccurrence_filter = {
    .name = "cooccurrence",
    .label = N_("Co-occurrence Matrix"),
    .help = N_("Measure the co-occurrence matrices and features of an image, a mask or each label"),
    .example = "--features all --format csv --batch samples/*.png",
    .flags = TALLY_FILTER_MEASURES | TALLY_FILTER_RASTERS,
    .result = TALLY_OUTPUT_MATRIX,
    .params =
        (const TallyParam *const[]){
            &tally_param_matrix_features, &tally_param_levels, &tally_param_distance,
            &tally_param_channel, &tally_param_range, &tally_param_quantize, &tally_param_angles,
            &tally_param_offsets, &tally_param_combine, &tally_param_first_level, &tally_param_mask,
            &tally_param_nodata, &tally_param_labels, &tally_param_directed, NULL},
    .check = tally_check_texture_options,
    .plan_size = sizeof(TallyTextureSetup),
    .plan = make_plan,
    .run = run,
    .clear = clear_plan,
};
