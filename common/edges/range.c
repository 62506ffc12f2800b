#include "common/edges/range.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
/* Shares of the type's white. */
#define DIM (1.0 / 8)
#define NARROW (1.0 / 32)
/* A span below this share of the values is only rounding. */
#define ROUNDING 0x1p-20

enum { TASK_PIXELS = 1 << 14 };

typedef struct {
  const TallyLumaReader *reader;
  const void *pixels;
  size_t count;
  TallyLumaExtent *found; /* one for each worker */
} Survey;

gboolean tally_check_luma_image(const TallyImageInfo *image, GError **error) {
  if (image->red == TALLY_NO_BAND)
    return tally_fail(error, TALLY_ERROR_INPUT, _("The %d bands are neither grey nor RGB"),
                      image->bands);
  return tally_rect_area(tally_image_bounds(image)) <= G_MAXINT ||
         tally_fail(error, TALLY_ERROR_LIMIT,
                    _("The image is %d×%d pixels, and this filter's limit is %d pixels"),
                    image->width, image->height, G_MAXINT);
}

TallyLumaReader tally_luma_reader(const TallyImageInfo *image) {
  TallyLumaReader reader = {.type = image->type,
                            .bands = image->bands,
                            .alpha = image->alpha,
                            .colours = {image->red, image->green, image->blue},
                            .alpha_marks_data =
                                image->alpha_marks_data && image->alpha != TALLY_NO_BAND,
                            .white = tally_nominal_white(image->type)};
  for (int i = 0; i < 3; i++)
    reader.nodata[i] =
        tally_nodata_around(tally_band_nodata(image, reader.colours[i]), image->type);
  return reader;
}

TALLY_INLINE TallyLumaExtent extent_of(TallyLumaReader reader, TallySampleType type,
                                       const void *pixels, size_t first, size_t end) {
  TallyLumaExtent extent = tally_no_lumas();
  reader.type = type;
  for (size_t i = first; i < end; i++)
    tally_add_to_luma_extent(&extent, &reader, pixels, i);
  return extent;
}

static void survey_run(void *context, int task, TallyWorker *worker) {
  const Survey *survey = context;
  const TallySampleType type = survey->reader->type;
  const size_t first = (size_t)task * TASK_PIXELS, end = MIN(first + TASK_PIXELS, survey->count);
  const TallyLumaExtent extent =
      type == TALLY_F32 ? extent_of(*survey->reader, TALLY_F32, survey->pixels, first, end)
                        : extent_of(*survey->reader, type, survey->pixels, first, end);
  tally_merge_luma_extents(&survey->found[worker->index], &extent);
}

static void survey_tile(const void *reader, const TallyTile *tile, TallyTeam *team) {
  Survey survey = {reader, tile->inputs[0], tally_rect_area(tile->pixels),
                   tally_team_scratch(team, sizeof(TallyLumaExtent) * team->threads)};
  if (!survey.found)
    return;
  for (int i = 0; i < team->threads; i++)
    survey.found[i] = tally_no_lumas();
  tally_parallel_for(team, (int)(tally_round_up(survey.count, TASK_PIXELS) / TASK_PIXELS),
                     survey_run, &survey);
  TallyLumaExtent *extent = tile->result;
  *extent = tally_no_lumas();
  for (int i = 0; i < team->threads; i++)
    tally_merge_luma_extents(extent, &survey.found[i]);
}

static gboolean collect_extent(void *extent, const TallyTile *tile, GError **error G_GNUC_UNUSED) {
  tally_merge_luma_extents(extent, tile->result);
  return TRUE;
}

static gboolean survey_area(TallyJob *job, TallySource *source, TallyRect area,
                            TallyLumaExtent *extent, GError **error) {
  const TallyLumaReader reader = tally_luma_reader(&source->info);
  const TallyStage stage = {.name = "luma-range",
                            .plan = &reader,
                            .inputs = {source},
                            .area = area,
                            .step = 1,
                            .result = {.fixed = sizeof *extent},
                            .tuned = survey_tile,
                            .collect = collect_extent,
                            .collector = extent};
  *extent = tally_no_lumas();
  return tally_job_run_survey(job, &stage, error);
}

static gboolean is_faint(const TallyLumaExtent *extent, TallySampleType type) {
  const double white = tally_nominal_white(type), lowest = tally_value_of_rank(extent->lowest),
               highest = tally_value_of_rank(extent->highest);
  return tally_type_size(type) > 1 &&
         (highest <= DIM * white || highest - lowest <= NARROW * white);
}

static TallySampleScale scale_between(double zero, double one) {
  return (TallySampleScale){zero, one - zero, (float)zero, (float)one - (float)zero};
}

static TallySampleRange choose_range(const TallyLumaExtent *extent, TallySampleType type,
                                     gboolean faint_too) {
  const double white = tally_nominal_white(type), lowest = tally_value_of_rank(extent->lowest),
               highest = tally_value_of_rank(extent->highest), span = highest - lowest;
  const gboolean floats = tally_type_is_float(type);
  /* Where all data is one value, as in a rasterised drawing, the gaps' outline is the picture. */
  const TallySampleRange nominal = {scale_between(0, white), scale_between(0, white), FALSE,
                                    extent->missing > 0 && span != 0};
  /* A few lamps must not leave the rest of a photograph without contrast. */
  const gboolean too_high = extent->above > extent->between;
  const gboolean too_low =
      floats ? extent->below > extent->between || extent->below > extent->shown / 100 : lowest < 0;
  if (!(span > (floats ? ROUNDING * fabs(highest) : 0)) ||
      !(too_high || too_low || (faint_too && is_faint(extent, type))))
    return nominal;
  const gboolean clips = !too_high && highest > white && lowest < 0;
  return (TallySampleRange){scale_between(lowest, clips ? white : highest),
                            scale_between(0, fmin(tally_value_of_rank(extent->most_opaque), 1e38)),
                            TRUE, nominal.has_gaps};
}

gboolean tally_survey_range(TallyJob *job, TallySource *source, gboolean faint_too,
                            TallySampleRange *range, GError **error) {
  const TallyImageInfo *image = &source->info;
  const gboolean stays_within = !tally_type_is_float(image->type) &&
                                tally_type_lowest(image->type) == 0 && !image->has_nodata &&
                                !image->band_nodata && !image->alpha_marks_data;
  TallyLumaExtent extent = tally_no_lumas();
  *range = choose_range(&extent, image->type, FALSE);
  if (stays_within && !(faint_too && is_faint(&extent, image->type)))
    return TRUE;
  /* One row of most pictures shows that they are not faint. */
  if (stays_within &&
      !survey_area(job, source, (TallyRect){0, image->height / 2, image->width, 1}, &extent, error))
    return FALSE;
  if (stays_within && !is_faint(&extent, image->type))
    return TRUE;
  if (!survey_area(job, source, tally_image_bounds(image), &extent, error))
    return FALSE;
  *range = choose_range(&extent, image->type, faint_too);
  return TRUE;
}
