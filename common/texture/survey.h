/* Finds order statistics of a channel's valid values exactly, in bounded memory. */
#pragma once

#include "common/engine/job.h"
#include "common/texture/digits.h"

/* The place, from 0, of the `index`th wanted value among `count` sorted ones. It never falls as
 * `index` rises. */
typedef uint64_t (*TallyRankRule)(const void *context, int index, uint64_t count);

typedef struct {
  const TallyChannel *channel;
  TallySource *mask; /* or NULL */
  int wanted;
  TallyRankRule rank;
  const void *context;
  uint64_t count;                 /* result: how many values are valid */
  uint64_t keys[TALLY_MAX_RANKS]; /* result, unless the count is 0 */
} TallySurvey;

gboolean tally_survey_run(TallyJob *job, TallySurvey *survey, GError **error);
