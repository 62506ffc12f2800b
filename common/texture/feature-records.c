#include "common/texture/feature-records.h"

#include "common/report/numbers.h"

static GVariant *list_names(const TallyTextureSetup *setup, gboolean with_directions) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  const int each = with_directions ? setup->directions.count : 1;
  for (int channel = 0; channel < setup->channel_count; channel++)
    for (int feature = 0; feature < setup->feature_count; feature++)
      for (int direction = 0; direction < each; direction++)
        g_ptr_array_add(names, with_directions
                                   ? tally_texture_value_name(setup, channel, feature, direction)
                                   : g_strconcat(setup->channels[channel].prefix,
                                                 setup->feature_names[feature], NULL));
  g_ptr_array_add(names, NULL);
  return tally_number_names_new((const char *const *)names->pdata);
}

void tally_feature_names_init(TallyFeatureNames *names, const TallyTextureSetup *setup) {
  const gboolean separate = setup->combine == TALLY_COMBINE_SEPARATE;
  const int each = tally_texture_values_per_feature(setup);
  names->in_json = list_names(setup, FALSE);
  names->in_columns = separate ? list_names(setup, TRUE) : NULL;
  names->count = setup->channel_count * setup->feature_count * each;
  names->list_length = separate ? each : 0;
}

void tally_feature_names_clear(TallyFeatureNames *names) {
  g_clear_pointer(&names->in_json, g_variant_unref);
  g_clear_pointer(&names->in_columns, g_variant_unref);
}

void tally_record_features(TallyRecord *record, const TallyFeatureNames *names,
                           const double *values) {
  tally_record_add(record, "features",
                   tally_variant_numbers(names->in_json, values, names->count, names->list_length),
                   names->in_columns ? TALLY_IN_JSON : TALLY_EVERYWHERE);
  if (names->in_columns)
    tally_record_add(record, "features",
                     tally_variant_numbers(names->in_columns, values, names->count, 0),
                     TALLY_IN_COLUMNS);
}

TallyRecord *tally_measurement_add_record(const TallyMeasurement *m) {
  TallyRecord *record = tally_job_add_record(m->job);
  if (m->page > 0)
    tally_record_add(record, "page", g_variant_new_int32(m->page), TALLY_EVERYWHERE);
  return record;
}
