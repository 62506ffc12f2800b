#include "common/texture/setup.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/engine/mask.h"
#include "common/texture/quantizer.h"
#include "common/texture/survey.h"

#define SURVEY_PROGRESS 0.1

static char **channel_names(const TallyJob *job) {
  const TallyImageInfo *image = &job->source->info;
  const char *text = tally_options_text(job->options, &tally_param_channel);
  if (!g_str_equal(text, "all"))
    return tally_split_list(text, ",;");
  GPtrArray *names = g_ptr_array_new();
  const gboolean colour = image->red != image->green;
  for (int band = 0; band < image->bands; band++) {
    const char *name = band == image->red     ? "red"
                       : band == image->green ? "green"
                       : band == image->blue  ? "blue"
                                              : NULL;
    if (band != image->alpha)
      g_ptr_array_add(names, colour && name ? g_strdup(name) : g_strdup_printf("%d", band + 1));
  }
  g_ptr_array_add(names, NULL);
  return (char **)g_ptr_array_free(names, FALSE);
}

static gboolean choose_bands(const TallyImageInfo *image, const char *name, TallyChannel *channel,
                             GError **error) {
  int band;
  if (tally_parse_integers(name, 1, &band)) {
    if (band-- > image->bands)
      return tally_fail(error, TALLY_ERROR_INPUT, _("channel: there is no band %s; the last is %d"),
                        name, image->bands);
  } else if (g_str_equal(name, "alpha")) {
    band = image->alpha;
    if (band == TALLY_NO_BAND)
      return tally_fail(error, TALLY_ERROR_INPUT, _("channel: the image has no alpha"));
  } else if (image->red == TALLY_NO_BAND) {
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("channel: the %d bands have no colour meaning, so there is no %s. Give "
                        "band numbers, or all"),
                      image->bands, name);
  } else {
    band = g_str_equal(name, "green")  ? image->green
           : g_str_equal(name, "blue") ? image->blue
                                       : image->red;
  }
  const gboolean luma = g_str_equal(name, "luma");
  channel->red = band;
  channel->green = luma ? image->green : band;
  channel->blue = luma ? image->blue : band;
  return TRUE;
}

/* Completes a channel whose bands have been chosen. */
static void describe_samples(const TallyJob *job, TallyChannel *channel) {
  const TallyImageInfo *image = &job->source->info;
  const char *typed = tally_options_text(job->options, &tally_param_nodata);
  double nodata = tally_band_nodata(image, channel->red);
  /* As in GDAL, a file's nodata value takes the place of its alpha. */
  const gboolean alpha_masks = g_ascii_strcasecmp(typed, "none") != 0 && isnan(nodata) &&
                               (image->band_nodata || !image->has_nodata);
  if (*typed && !tally_parse_number(typed, &nodata))
    nodata = NAN;
  channel->type = image->type;
  channel->bands = image->bands;
  channel->alpha = alpha_masks ? image->alpha : TALLY_NO_BAND;
  channel->divisor =
      image->premultiplied && channel->red != image->alpha ? image->alpha : TALLY_NO_BAND;
  channel->positive_only =
      tally_options_int(job->options, &tally_param_quantize) == TALLY_QUANTIZE_LOG;
  channel->nodata = tally_nodata_around(nodata, image->type);
  channel->integer_nodata =
      nodata == floor(nodata) && fabs(nodata) < 0x1p40 ? (int64_t)nodata : INT64_MAX;
}

static uint64_t nearest_rank(const void *context, int index, uint64_t count) {
  const TallyRangeEnd *end = &((const TallyRange *)context)->ends[index];
  if (!end->percent)
    return index == 0 ? 0 : count - 1;
  /* In integers, since 0.07 × 100 is above 7 in floating point. */
  const uint64_t scale = UINT64_C(100000000000), parts = (uint64_t)llround(end->value * 1e9);
  const uint64_t rank = (uint64_t)(((unsigned __int128)parts * count + scale - 1) / scale);
  return MAX(rank, 1) - 1;
}

/* The lowest value, the last value below each further level, and the highest. */
static uint64_t equal_count_rank(const void *context, int index, uint64_t count) {
  const uint64_t levels = *(const int *)context;
  return index == 0 ? 0 : (index * count + levels - 1) / levels - 1;
}

static gboolean quantize_equally(TallyJob *job, TallySurvey *survey, int levels,
                                 TallyMeasuredChannel *measured, GError **error) {
  survey->wanted = levels + 1;
  survey->rank = equal_count_rank;
  survey->context = &levels;
  const gboolean ok = tally_survey_run(job, survey, error);
  survey->context = NULL;
  if (!ok)
    return FALSE;
  measured->range[0] = survey->count ? tally_key_value(survey->channel, survey->keys[0]) : NAN;
  measured->range[1] = survey->count ? tally_key_value(survey->channel, survey->keys[levels]) : NAN;
  uint64_t thresholds[TALLY_MAX_LEVELS] = {0};
  for (int level = 1; level < levels; level++)
    thresholds[level] = survey->keys[level] + 1;
  return tally_quantizer_init(&measured->quantizer, survey->channel, levels, thresholds, error);
}

static gboolean quantize_range(TallyJob *job, TallySurvey *survey, int levels,
                               TallyMeasuredChannel *measured, GError **error) {
  const TallyChannel *channel = survey->channel;
  TallyRange range;
  tally_parse_range(tally_options_text(job->options, &tally_param_range), &range, NULL);
  if (range.automatic && channel->type == TALLY_U8 && !channel->positive_only)
    range = (TallyRange){FALSE, {{0, FALSE}, {256, FALSE}}};
  if (range.ends[0].percent || range.ends[1].percent) {
    survey->wanted = 2;
    survey->rank = nearest_rank;
    survey->context = &range;
    const gboolean ok = tally_survey_run(job, survey, error);
    survey->context = NULL;
    if (!ok)
      return FALSE;
  }
  for (int i = 0; i < 2; i++)
    measured->range[i] = !range.ends[i].percent ? range.ends[i].value
                         : survey->count        ? tally_key_value(channel, survey->keys[i])
                                                : NAN;
  if (measured->range[0] > measured->range[1])
    return tally_fail(
        error, TALLY_ERROR_INPUT, _("range: in this image it runs backwards, from %s to %s"),
        tally_number_text(measured->range[0]).text, tally_number_text(measured->range[1]).text);
  uint64_t thresholds[TALLY_MAX_LEVELS];
  tally_range_thresholds(channel, levels, measured->range[0], measured->range[1],
                         channel->positive_only, thresholds);
  return tally_quantizer_init(&measured->quantizer, channel, levels, thresholds, error);
}

static gboolean survey_channels(TallyTextureSetup *setup, TallyJob *job, GError **error) {
  const gboolean equal =
      tally_options_int(job->options, &tally_param_quantize) == TALLY_QUANTIZE_EQUAL_COUNT;
  g_autoptr(GString) automatic = g_string_new(NULL);
  for (int i = 0; i < setup->channel_count; i++) {
    TallyMeasuredChannel *measured = &setup->channels[i];
    const TallyChannel channel = measured->quantizer.channel;
    TallySurvey survey = {.channel = &channel, .mask = setup->mask};
    tally_job_set_progress_span(job, SURVEY_PROGRESS * i / setup->channel_count,
                                SURVEY_PROGRESS * (i + 1) / setup->channel_count);
    if (!(equal ? quantize_equally : quantize_range)(job, &survey, setup->levels, measured, error))
      return FALSE;
    if (survey.wanted > 0) {
      setup->progress = SURVEY_PROGRESS;
      tally_job_note_finding(job, measured->quantizer.thresholds,
                             setup->levels * sizeof *measured->quantizer.thresholds);
    }
    if (survey.count > 0 && !equal)
      g_string_append_printf(automatic, "%s%s,%s", automatic->len ? "; " : "",
                             tally_number_text(measured->range[0]).text,
                             tally_number_text(measured->range[1]).text);
  }
  if (automatic->len)
    job->automatic_range = g_strdup(automatic->str);
  return TRUE;
}

gboolean tally_texture_setup_init(TallyTextureSetup *setup, TallyJob *job,
                                  const TallyParam *features, GError **error) {
  g_auto(GStrv) names = channel_names(job);
  *setup = (TallyTextureSetup){
      .levels = tally_options_int(job->options, &tally_param_levels),
      .first_level = tally_options_int(job->options, &tally_param_first_level),
      .combine = (TallyCombine)tally_options_int(job->options, &tally_param_combine),
      .feature_names = tally_options_choices(job->options, features),
      .channels = tally_allocate_zeros(g_strv_length(names), sizeof *setup->channels, error),
  };
  if (!setup->channels)
    return FALSE;
  tally_read_directions(job->options, &setup->directions);
  for (char **name = setup->feature_names; *name; name++)
    setup->features[setup->feature_count++] =
        (TallyFeature)tally_param_find_choice(features, *name);
  for (char **name = names; *name; name++) {
    TallyMeasuredChannel *measured = &setup->channels[setup->channel_count++];
    measured->name = g_strdup(*name);
    measured->prefix = names[1] ? g_strconcat(*name, "_", NULL) : g_strdup("");

    if (!choose_bands(&job->source->info, *name, &measured->quantizer.channel, error))
      return FALSE;
    describe_samples(job, &measured->quantizer.channel);
  }
  return tally_job_open_mask(job, &setup->mask, error) && survey_channels(setup, job, error);
}

void tally_texture_setup_clear(TallyTextureSetup *setup) {
  for (int i = 0; i < setup->channel_count; i++) {
    g_free(setup->channels[i].name);
    g_free(setup->channels[i].prefix);
    tally_quantizer_clear(&setup->channels[i].quantizer);
  }
  g_free(setup->channels);
  g_strfreev(setup->feature_names);
  tally_source_free(setup->mask);
}

int tally_texture_values_per_feature(const TallyTextureSetup *setup) {
  return setup->combine == TALLY_COMBINE_SEPARATE ? setup->directions.count : 1;
}

char *tally_texture_value_name(const TallyTextureSetup *setup, int channel, int feature,
                               int direction) {
  return g_strconcat(setup->channels[channel].prefix, setup->feature_names[feature],
                     setup->combine == TALLY_COMBINE_SEPARATE ? "_" : NULL,
                     setup->directions.names[direction], NULL);
}

void tally_texture_set_progress(const TallyTextureSetup *setup, TallyJob *job, int index,
                                int count) {
  const double share = (1 - setup->progress) / count;
  tally_job_set_progress_span(job, setup->progress + share * index,
                              setup->progress + share * (index + 1));
}

void tally_texture_record_ranges(const TallyTextureSetup *setup, TallyRecord *record) {
  for (int i = 0; i < setup->channel_count; i++) {
    const TallyMeasuredChannel *channel = &setup->channels[i];
    g_autofree char *both = g_strconcat(channel->prefix, "range", NULL);
    tally_record_add(record, both, tally_variant_doubles(channel->range, 2), TALLY_IN_JSON);
    for (int end = 0; end < 2; end++) {
      g_autofree char *column = g_strconcat(both, end ? "-max" : "-min", NULL);
      tally_record_add(record, column, g_variant_new_double(channel->range[end]), TALLY_IN_COLUMNS);
    }
  }
}

void tally_texture_check_spread(const TallyTextureSetup *setup, TallyJob *job, int channel,
                                const uint64_t *level_counts) {
  const TallyMeasuredChannel *measured = &setup->channels[channel];
  uint64_t total = 0, most = 0;
  for (int level = 0; level < setup->levels; level++) {
    total += level_counts[level];
    most = MAX(most, level_counts[level]);
  }
  if (total > 0 && most * 100 >= total * 95)
    tally_job_warn(
        job,
        _("95%% or more of the pixels share one level in channel %s, whose range is %s,%s. "
          "If the image is not flat, try range=2%%,98%% or quantize=equal-count"),
        measured->name, tally_rounded_text(measured->range[0], 7).text,
        tally_rounded_text(measured->range[1], 7).text);
}
