#include "common/edges/range.h"

/* Shares of the type's white. */
#define DIM (1.0 / 8)
#define NARROW (1.0 / 32)
#define OVERSHOOT (1.0 / 16) /* below black, that sharpening or a wide gamut gives a picture */
/* A span below this share of the values is only rounding. */
#define ROUNDING 0x1p-20

/* Of the luma of the pixels that show. */
typedef struct {
  double lowest, highest, most_opaque;
  guint64 below, between, above; /* black and white */
  guint64 shown, missing;
} Extent;

typedef struct {
  TallyLumaReader reader;
  Extent *found; /* one for each worker */
  const TallyTile *tile;
} Survey;

static const Extent nothing = {.lowest = INFINITY, .highest = -INFINITY};

TallyLumaReader tally_luma_reader(const TallyImageInfo *image) {
  TallyLumaReader reader = {.image = *image};
  reader.image.alpha_marks_data &= image->alpha != TALLY_NO_BAND;
  const int bands[] = {image->red, image->green, image->blue};
  for (int i = 0; i < 3; i++)
    reader.nodata[i] = tally_nodata_around(tally_band_nodata(image, bands[i]), image->type);
  return reader;
}

static Extent merged(Extent a, Extent b) {
  return (Extent){
      MIN(a.lowest, b.lowest), MAX(a.highest, b.highest), MAX(a.most_opaque, b.most_opaque),
      a.below + b.below,       a.between + b.between,     a.above + b.above,
      a.shown + b.shown,       a.missing + b.missing};
}

TALLY_INLINE Extent extent_of(TallyLumaReader reader, TallySampleType type, const void *pixels,
                              size_t first, size_t end) {
  const double white = tally_nominal_white(type);
  const int alpha = reader.image.alpha;
  Extent extent = nothing;
  reader.image.type = type;
  for (size_t i = first; i < end; i++) {
    const double luma = tally_stored_luma(&reader, pixels, i),
                 opacity = alpha == TALLY_NO_BAND
                               ? white
                               : tally_load_sample(pixels, type, i * reader.image.bands + alpha);
    if (isnan(luma))
      extent.missing++;
    else if (opacity > 0)
      extent = merged(extent,
                      (Extent){luma, luma, opacity,
                               luma<-OVERSHOOT * white, luma> 0 && luma<white, luma> white, 1, 0});
  }
  return extent;
}

static void survey_row(void *context, int row, TallyWorker *worker) {
  const Survey *survey = context;
  const TallySampleType type = survey->reader.image.type;
  const void *pixels = survey->tile->inputs[0];
  const size_t width = survey->tile->pixels.width, first = row * width;
  Extent *found = &survey->found[worker->index];
  *found = merged(*found, type == TALLY_F32
                              ? extent_of(survey->reader, TALLY_F32, pixels, first, first + width)
                              : extent_of(survey->reader, type, pixels, first, first + width));
}

static void survey_tile(const void *plan, const TallyTile *tile, TallyTeam *team) {
  Survey survey = *(const Survey *)plan;
  survey.tile = tile;
  tally_parallel_for(team, tile->pixels.height, survey_row, &survey);
}

static gboolean survey_area(TallyJob *job, TallySource *source, TallyRect area, Extent *extent,
                            GError **error) {
  Extent found[TALLY_MAX_THREADS];
  for (int i = 0; i < TALLY_MAX_THREADS; i++)
    found[i] = nothing;
  const TallyStage stage = {.name = "survey",
                            .plan = &(Survey){tally_luma_reader(&source->info), found, NULL},
                            .inputs = {source},
                            .area = area,
                            .step = 1,
                            .tuned = survey_tile};
  const gboolean ok = tally_job_run_survey(job, &stage, error);
  *extent = nothing;
  for (int i = 0; i < TALLY_MAX_THREADS; i++)
    *extent = merged(*extent, found[i]);
  return ok;
}

static gboolean is_faint(const Extent *extent, TallySampleType type) {
  const double white = tally_nominal_white(type);
  return tally_type_size(type) > 1 &&
         (extent->highest <= DIM * white || extent->highest - extent->lowest <= NARROW * white);
}

static TallySampleRange choose_range(const Extent *extent, TallySampleType type,
                                     gboolean faint_too) {
  const double white = tally_nominal_white(type), span = extent->highest - extent->lowest;
  const gboolean floats = tally_type_is_float(type);
  /* Where all data is one value, as in a rasterised drawing, the gaps' outline is the picture. */
  const TallySampleRange nominal = {0, white, white, FALSE, extent->missing > 0 && span != 0};
  /* A few lamps must not leave the rest of a photograph without contrast. */
  const gboolean too_high = extent->above > extent->between;
  const gboolean too_low =
      floats ? extent->below > extent->between || extent->below > extent->shown / 100
             : extent->lowest < 0;
  if (!(span > (floats ? ROUNDING * fabs(extent->highest) : 0)) ||
      !(too_high || too_low || (faint_too && is_faint(extent, type))))
    return nominal;
  const gboolean clips = !too_high && extent->highest > white && extent->lowest < 0;
  return (TallySampleRange){extent->lowest, clips ? white : extent->highest,
                            fmin(extent->most_opaque, 1e38), TRUE, nominal.has_gaps};
}

gboolean tally_survey_range(TallyJob *job, TallySource *source, gboolean faint_too,
                            TallySampleRange *range, GError **error) {
  const TallyImageInfo *image = &source->info;
  const gboolean stays_within = !tally_type_is_float(image->type) &&
                                tally_type_lowest(image->type) == 0 && !image->has_nodata &&
                                !image->band_nodata && !image->alpha_marks_data;
  Extent extent = nothing;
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
