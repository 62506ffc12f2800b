#include "common/light/extremes.h"

enum { TASK_SAMPLES = 1 << 17 };

/* Floats are compared as integers of the same order, which compilers will vectorise. */
typedef struct {
  int32_t lowest, highest;
} Keys;

typedef struct {
  const TallyImageInfo *info;
  Keys *found; /* one for each worker */
  const void *samples;
  size_t count;
} Survey;

TALLY_INLINE int32_t in_order(int32_t bits) {
  return bits ^ (bits >> 31 & INT32_MAX);
}

TALLY_INLINE Keys widen(Keys keys, const void *samples, TallySampleType type, size_t first,
                        size_t end) {
  for (size_t i = first; i < end; i++) {
    const float value = (float)tally_load_sample(samples, type, i);
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int32_t finite = -((bits & 0x7F800000) != 0x7F800000), key = in_order(bits) & finite;
    keys.lowest = tally_min(keys.lowest, key | (~finite & INT32_MAX));
    keys.highest = tally_max(keys.highest, key | (~finite & INT32_MIN));
  }
  return keys;
}

static void survey_run(void *context, int task, TallyWorker *worker) {
  const Survey *survey = context;
  const size_t first = (size_t)task * TASK_SAMPLES, end = MIN(first + TASK_SAMPLES, survey->count);
  Keys *keys = &survey->found[worker->index];
  *keys = survey->info->type == TALLY_F32 && end - first == TASK_SAMPLES
              ? widen(*keys, (const float *)survey->samples + first, TALLY_F32, 0, TASK_SAMPLES)
              : widen(*keys, survey->samples, survey->info->type, first, end);
}

static void survey_tile(const void *plan, const TallyTile *tile, TallyTeam *team) {
  Survey survey = *(const Survey *)plan;
  survey.samples = tile->inputs[0];
  survey.count = tally_rect_area(tile->pixels) * survey.info->bands;
  tally_parallel_for(team, (int)(tally_round_up(survey.count, TASK_SAMPLES) / TASK_SAMPLES),
                     survey_run, &survey);
}

gboolean tally_survey_extremes(TallyJob *job, TallySource *source, float extremes[2],
                               GError **error) {
  Keys found[TALLY_MAX_THREADS], all = {INT32_MAX, INT32_MIN};
  for (int i = 0; i < TALLY_MAX_THREADS; i++)
    found[i] = all;
  const TallyStage stage = {.name = "survey",
                            .plan = &(Survey){.info = &source->info, .found = found},
                            .inputs = {source},
                            .area = tally_image_bounds(&source->info),
                            .step = 1,
                            .tuned = survey_tile};
  const gboolean ok = tally_job_run_survey(job, &stage, error);
  for (int i = 0; i < TALLY_MAX_THREADS; i++)
    all = (Keys){MIN(all.lowest, found[i].lowest), MAX(all.highest, found[i].highest)};
  const int32_t bits[] = {all.lowest <= all.highest ? in_order(all.lowest) : 0,
                          all.lowest <= all.highest ? in_order(all.highest) : 0};
  memcpy(extremes, bits, sizeof bits);
  return ok;
}

gboolean tally_bound_light(TallyJob *job, const TallyCoding *coding, double gain, double *brightest,
                           GError **error) {
  const gboolean floats = tally_type_is_float(coding->type);
  float extremes[] = {0, floats ? TALLY_BRIGHTEST : 1};
  if (floats && gain * TALLY_BRIGHTEST >= 0x1p63 * 0x1p-24 &&
      !tally_survey_extremes(job, job->source, extremes, error))
    return FALSE;
  const float stored = fmaxf(1, fmaxf(-extremes[0], extremes[1]));
  double light = coding->curved && !coding->tone ? tally_from_srgb(stored) : stored;
  for (int colour = 0; coding->tone && colour < 3; colour++)
    light = fmax(light, tally_light_of_share(coding->tone, colour, fminf(stored, TALLY_BRIGHTEST)));
  *brightest = fmin(TALLY_BRIGHTEST, light);
  return TRUE;
}
