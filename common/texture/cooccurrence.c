/* The `cooccurrence` filter: the matrices and features of a whole image, a mask or each label. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/engine/tiling.h"
#include "common/options/shared-params.h"
#include "common/texture/labels.h"
#include "common/texture/matrix.h"
#include "common/texture/pairs.h"

enum {
  BATCH_BYTES = 16 << 20,       /* of the counts of the labels that are measured together */
  REPORT_BYTES_PER_VALUE = 400, /* what a record takes, roughly */
};

typedef struct {
  TallyJob *job;
  const TallyTextureSetup *setup;
  size_t cells;     /* of one matrix */
  size_t counts;    /* of one region's matrices in one channel */
  size_t values;    /* of one region's features in one channel */
  uint64_t *totals; /* by channel, the counts of all regions together */
} Measurement;

static gboolean count_pairs(const Measurement *m, int channel, TallySource *regions,
                            int region_count, TallyRect area, uint64_t *counts, GError **error) {
  const TallyTextureSetup *setup = m->setup;
  TallyPairPlan plan = {
      setup->channels[channel].quantizer, region_count, setup->directions.count, {{0, 0}}};
  memcpy(plan.offsets, setup->directions.offsets, sizeof plan.offsets);
  TallyPairCollector collector = {&plan, counts};
  TallyStage stage = tally_pair_stage(&collector);
  stage.inputs[0] = m->job->source;
  stage.inputs[1] = setup->mask;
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
      g_variant_builder_add(&features, "{sv}", name,
                            setup->combine == TALLY_COMBINE_SEPARATE
                                ? tally_variant_doubles(values, each)
                                : g_variant_new_double(*values));
      for (int direction = 0; direction < each; direction++) {
        g_autofree char *column = tally_texture_value_name(setup, channel, feature, direction);
        tally_record_add(record, column, g_variant_new_double(values[direction]), TALLY_IN_COLUMNS);
      }
    }
  tally_record_add(record, "features", g_variant_builder_end(&features), TALLY_IN_JSON);
  tally_texture_record_ranges(setup, record);
}

static uint64_t shown_count(const Measurement *m, const uint64_t *matrix, int i, int j) {
  const int levels = m->setup->levels;
  const gboolean directed = tally_options_int(m->job->options, &tally_param_directed);
  return matrix[i * levels + j] + (directed ? 0 : matrix[j * levels + i]);
}

static GVariant *matrix_variant(const Measurement *m, int channel, int direction) {
  const TallyTextureSetup *setup = m->setup;
  const uint64_t *matrix = m->totals + channel * m->counts + direction * m->cells;
  GVariantBuilder rows, object;
  g_variant_builder_init(&rows, G_VARIANT_TYPE("aat"));
  for (int i = 0; i < setup->levels; i++) {
    guint64 row[TALLY_MAX_LEVELS];
    for (int j = 0; j < setup->levels; j++)
      row[j] = shown_count(m, matrix, i, j);
    g_variant_builder_add_value(
        &rows, g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, row, setup->levels, sizeof *row));
  }
  g_variant_builder_init(&object, G_VARIANT_TYPE_VARDICT);
  if (setup->channel_count > 1)
    g_variant_builder_add(&object, "{sv}", "channel",
                          g_variant_new_string(setup->channels[channel].name));
  g_variant_builder_add(&object, "{sv}", "dx",
                        g_variant_new_int32(setup->directions.offsets[direction].dx));
  g_variant_builder_add(&object, "{sv}", "dy",
                        g_variant_new_int32(setup->directions.offsets[direction].dy));
  g_variant_builder_add(&object, "{sv}", "counts", g_variant_builder_end(&rows));
  return g_variant_builder_end(&object);
}

static gboolean measure_whole(const Measurement *m, GError **error) {
  const TallyTextureSetup *setup = m->setup;
  g_autofree double *values = g_new0(double, m->values * setup->channel_count);
  g_auto(GVariantBuilder) matrices = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  for (int channel = 0; channel < setup->channel_count; channel++) {
    uint64_t *counts = m->totals + channel * m->counts;
    tally_texture_set_progress(setup, m->job, channel, setup->channel_count);
    if (!count_pairs(m, channel, NULL, 1, m->job->region, counts, error))
      return FALSE;
    tally_matrix_features(setup, counts, values + channel * m->values);
    for (int direction = 0; direction < setup->directions.count; direction++)
      g_variant_builder_add_value(&matrices, matrix_variant(m, channel, direction));
  }
  TallyRecord *record = tally_job_add_record(m->job);
  record_features(m, values, record);
  tally_record_add(record, "matrices", g_variant_builder_end(&matrices), TALLY_IN_JSON);
  return TRUE;
}

typedef struct {
  const Measurement *measurement;
  const uint64_t *counts;
  double *values;
} BatchFeatures;

static void describe_label(void *context, int label, TallyWorker *worker G_GNUC_UNUSED) {
  const BatchFeatures *batch = context;
  const Measurement *m = batch->measurement;
  tally_matrix_features(m->setup, batch->counts + label * m->counts,
                        batch->values + label * m->values * m->setup->channel_count);
}

static gboolean measure_batch(const Measurement *m, TallySource *labels, const TallyLabel *batch,
                              int count, GError **error) {
  const int channels = m->setup->channel_count;
  g_autoptr(TallySource) regions = tally_regions_source_new(labels, batch, count);
  g_autofree double *values = g_new0(double, m->values *channels *count);
  g_autofree uint64_t *pairs = g_new0(uint64_t, count);
  g_auto(TallyTeam) team;
  tally_team_init(&team, tally_job_threads(m->job), m->job->front.cancelled);
  for (int channel = 0; channel < channels; channel++) {
    g_autofree uint64_t *counts = g_new0(uint64_t, m->counts * count);
    if (!count_pairs(m, channel, regions, count, tally_labels_bounds(batch, count), counts, error))
      return FALSE;
    tally_parallel_for(&team, count, describe_label,
                       &(BatchFeatures){m, counts, values + channel * m->values});
    for (int label = 0; label < count; label++)
      for (size_t i = 0; i < m->counts; i++) {
        m->totals[channel * m->counts + i] += counts[label * m->counts + i];
        pairs[label] += channel == 0 ? counts[label * m->counts + i] : 0;
      }
  }
  for (int label = 0; label < count; label++) {
    TallyRecord *record = tally_job_add_record(m->job);
    tally_record_add(record, "label", g_variant_new_int64(batch[label].value), TALLY_EVERYWHERE);
    tally_record_add(record, "pixels", g_variant_new_uint64(batch[label].pixels), TALLY_EVERYWHERE);
    tally_record_add(record, "pairs", g_variant_new_uint64(pairs[label]), TALLY_EVERYWHERE);
    record_features(m, values + label * m->values * channels, record);
  }
  return tally_job_check_cancelled(m->job, error);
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
  g_autoptr(GArray) labels = tally_labels_survey(m->job, m->setup, map, error);
  const size_t memory = tally_job_memory(m->job);
  if (!labels || !tally_check_memory((double)labels->len * (double)(m->values + 4) *
                                         m->setup->channel_count * REPORT_BYTES_PER_VALUE,
                                     memory, error))
    return FALSE;
  if (labels->len == 0) {
    tally_job_warn(m->job, _("The labels image has no value but 0, so nothing was measured"));
    tally_job_add_record(m->job)->unchanged = TRUE;
    return TRUE;
  }
  const size_t fitting = MIN((size_t)BATCH_BYTES, memory / 16) / (m->counts * sizeof(uint32_t));
  const int size = (int)CLAMP(fitting, 1, TALLY_NO_REGION), total = (int)labels->len;
  for (int first = 0; first < total; first += size) {
    tally_texture_set_progress(m->setup, m->job, first / size, tally_divide_up(total, size));
    if (!measure_batch(m, map, &g_array_index(labels, TallyLabel, first), MIN(size, total - first),
                       error))
      return FALSE;
  }
  g_ptr_array_sort(m->job->records, compare_labels);
  return TRUE;
}

static void check_spreads(const Measurement *m) {
  const size_t levels = m->setup->levels;
  for (int channel = 0; channel < m->setup->channel_count; channel++) {
    uint64_t by_level[TALLY_MAX_LEVELS] = {0};
    for (size_t i = 0; i < m->counts; i++) {
      by_level[i % levels] += m->totals[channel * m->counts + i];
      by_level[i / levels % levels] += m->totals[channel * m->counts + i];
    }
    tally_texture_check_spread(m->setup, m->job, channel, by_level);
  }
}

static gboolean write_matrices(const Measurement *m, GError **error) {
  const TallyTextureSetup *setup = m->setup;
  const int levels = setup->levels, bands = setup->channel_count * setup->directions.count;
  g_auto(GStrv) names = g_new0(char *, bands + 1);
  g_autofree double *counts = g_new(double, m->cells *bands);
  for (int band = 0; band < bands; band++) {
    names[band] = g_strconcat(setup->channels[band / setup->directions.count].prefix, "counts_",
                              setup->directions.names[band % setup->directions.count], NULL);
    for (int cell = 0; cell < levels * levels; cell++)
      counts[band * m->cells + cell] =
          (double)shown_count(m, m->totals + band * m->cells, cell / levels, cell % levels);
  }
  const TallyOutputInfo info = {.kind = TALLY_OUTPUT_MATRIX,
                                .image = tally_raster_info(levels, levels, bands, TALLY_F64),
                                .step = 1,
                                .band_names = names};
  const TallyBlock block = tally_planar_block(tally_image_bounds(&info.image), 0, bands, counts);
  return tally_job_write_whole(m->job, &info, &block, error);
}

static gboolean run(TallyJob *job, const void *unplanned G_GNUC_UNUSED, GError **error) {
  g_auto(TallyTextureSetup) setup = {0};
  if (!tally_job_check_map_size(job, &tally_param_labels, error) ||
      !tally_texture_setup_init(&setup, job, &tally_param_matrix_features, error))
    return FALSE;
  Measurement m = {.job = job, .setup = &setup, .cells = (size_t)setup.levels * setup.levels};
  m.counts = m.cells * setup.directions.count;
  m.values = (size_t)setup.feature_count * tally_texture_values_per_feature(&setup);
  /* The counts are held as totals, in the report and in the picture. */
  if (!tally_check_memory(3.0 * sizeof(uint64_t) * (double)m.counts * setup.channel_count,
                          tally_job_memory(job), error))
    return FALSE;
  g_autofree uint64_t *totals = g_new0(uint64_t, m.counts * setup.channel_count);
  m.totals = totals;

  TallySource *labels = tally_job_map(job, &tally_param_labels);
  if (!(labels ? measure_labels(&m, labels, error) : measure_whole(&m, error)))
    return FALSE;
  check_spreads(&m);
  return !job->front.open_output || write_matrices(&m, error);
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
    .run = run,
};
