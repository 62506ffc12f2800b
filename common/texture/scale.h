/* How the options, and the values that are found, become grey levels. */
#pragma once

#include "common/texture/params.h"
#include "common/texture/survey.h"

/* What the options say, for one type of sample. */
typedef struct {
  TallyQuantize quantize;
  TallyRange range;
  int levels;
  double bin_width; /* in place of `levels`, or 0 */
} TallyScaleRule;

TallyScaleRule tally_scale_rule(const TallyOptions *options, TallySampleType type);

/* FALSE if the range is fixed. */
gboolean tally_scale_needs_values(const TallyScaleRule *rule);

/* The survey to run if the rule needs values. It borrows the rule and the channel. */
void tally_scale_survey(const TallyScaleRule *rule, const TallyChannel *channel,
                        TallySurvey *survey);

typedef struct {
  double range[2]; /* NaN if it is taken from the data and there is none */
  int levels;      /* 0 if the range runs backwards or needs too many */
} TallyScale;

TallyScale tally_scale_fit(const TallyScaleRule *rule, const TallySurvey *survey);

/* Fails with the cause if it has no levels. */
gboolean tally_scale_check(const TallyScaleRule *rule, const TallyScale *scale, GError **error);

/* For a scale that has levels. Clear the quantizer even if this fails. */
gboolean tally_scale_quantizer(const TallyScaleRule *rule, const TallySurvey *survey,
                               const TallyScale *scale, TallyQuantizer *quantizer, GError **error);

/* The levels that such a quantizer would give, for keys that are too few to be worth its tables. */
void tally_scale_levels(const TallyScaleRule *rule, const TallySurvey *survey,
                        const TallyScale *scale, const uint64_t *keys, size_t count,
                        uint8_t *levels);
