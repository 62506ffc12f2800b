#include "common/light/maps.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/light/extremes.h"
#include "common/light/params.h"
#include "common/light/pictures.h"

#define ASPECT_TOLERANCE 0.02

typedef struct {
  TallySource source;
  TallySource *stored;
  const TallyTone *tone; /* that a picture is decoded by as it is read, or NULL */
  int threads;
} FloatMap;

static float valid_sample(const TallyImageInfo *info, const void *pixels, size_t index) {
  const double value = tally_load_sample(pixels, info->type, index);
  const gboolean missing =
      info->has_nodata && tally_is_nodata(tally_nodata_around(info->nodata, info->type), value);
  return isfinite((float)value) && !missing ? (float)value : NAN;
}

static float map_value(const TallyImageInfo *info, const void *pixels, size_t index, int bands,
                       int band) {
  const size_t first = index * info->bands;
  if (bands == 4) {
    const int stored = (int[]){info->red, info->green, info->blue, info->alpha}[band];
    return stored == TALLY_NO_BAND ? 1
                                   : (float)tally_load_sample(pixels, info->type, first + stored) /
                                         tally_full_scale(info->type);
  }
  if (bands == 2 || info->red == info->green)
    return valid_sample(info, pixels, first + band);
  return (float)tally_luma_of(valid_sample(info, pixels, first + info->red),
                              valid_sample(info, pixels, first + info->green),
                              valid_sample(info, pixels, first + info->blue));
}

/* The stored pixel before this one's centre, and the share of the next. */
static int locate(int place, int size, int stored_size, float *share) {
  const double exact = CLAMP((place + 0.5) * stored_size / size - 0.5, 0, stored_size - 1);
  *share = (float)(exact - floor(exact));
  return (int)exact;
}

static float between(const TallyImageInfo *info, const void *pixels, size_t index, size_t stride,
                     float share, int bands, int band) {
  const float first = map_value(info, pixels, index, bands, band);
  return share == 0
             ? first
             : first + share * (map_value(info, pixels, index + stride, bands, band) - first);
}

typedef struct {
  const TallyImageInfo *own, *stored;
  TallyRect rect, stored_rect;
  const void *samples;
  float *values;
} Conversion;

static void convert_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const Conversion *work = context;
  const TallyImageInfo *info = work->stored;
  const int bands = work->own->bands;
  const size_t width = work->rect.width, first = row * width;
  float *out = work->values + first * bands;
  if (bands == 1 && info->type == TALLY_U8 && info->red == info->green && !info->has_nodata) {
    for (size_t i = 0, stride = info->bands; i < width; i++)
      out[i] = ((const uint8_t *)work->samples)[(first + i) * stride];
    return;
  }
  for (size_t i = first; i < first + width; i++)
    for (int band = 0; band < bands; band++)
      *out++ = map_value(info, work->samples, i, bands, band);
}

static void stretch_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const Conversion *work = context;
  const TallyImageInfo *own = work->own, *info = work->stored;
  float across, down, *out = work->values + (size_t)row * work->rect.width * own->bands;
  const int y = locate(work->rect.y + row, own->height, info->height, &down);
  for (int x = work->rect.x; x < work->rect.x + work->rect.width; x++) {
    const size_t at =
        tally_rect_index(work->stored_rect, locate(x, own->width, info->width, &across), y);
    for (int band = 0; band < own->bands; band++) {
      const float top = between(info, work->samples, at, 1, across, own->bands, band);
      *out++ = down == 0 ? top
                         : top + down * (between(info, work->samples, at + work->stored_rect.width,
                                                 1, across, own->bands, band) -
                                         top);
    }
  }
}

static gboolean is_same_size(const TallyImageInfo *a, const TallyImageInfo *b) {
  return a->width == b->width && a->height == b->height;
}

static gboolean read_floats(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const FloatMap *map = (FloatMap *)source;
  TallySource *stored = map->stored;
  const TallyImageInfo *own = &source->info, *info = &stored->info;
  const gboolean same_size = is_same_size(own, info);
  if (same_size && info->type == TALLY_F32 && info->bands == own->bands && !info->has_nodata)
    return stored->read(stored, rect, pixels, error);
  float share;
  TallyRect from = {locate(rect.x, own->width, info->width, &share),
                    locate(rect.y, own->height, info->height, &share), 0, 0};
  from.width = locate(rect.x + rect.width - 1, own->width, info->width, &share) + 2 - from.x;
  from.height = locate(rect.y + rect.height - 1, own->height, info->height, &share) + 2 - from.y;
  from = same_size ? rect : tally_rect_intersect(from, tally_image_bounds(info));
  g_autofree void *samples = g_malloc_n(tally_rect_area(from), tally_pixel_size(info));
  if (!stored->read(stored, from, samples, error))
    return FALSE;
  g_auto(TallyTeam) team;
  tally_team_init(&team, map->threads, NULL);
  tally_parallel_for(&team, rect.height, same_size ? convert_row : stretch_row,
                     &(Conversion){own, info, rect, from, samples, pixels});
  return TRUE;
}

typedef struct {
  const TallyTone *tone;
  TallyLight *pixels;
  size_t width;
} Decoding;

static void decode_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const Decoding *work = context;
  for (size_t i = row * work->width; i < (row + 1) * work->width; i++)
    for (int colour = 0; colour < 3; colour++)
      work->pixels[i].part[colour] = tally_light_of_share(
          work->tone, colour, tally_load_share(work->pixels[i].part, TALLY_F32, colour));
}

static gboolean read_map(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const FloatMap *map = (FloatMap *)source;
  if (!read_floats(source, rect, pixels, error))
    return FALSE;
  if (map->tone) {
    g_auto(TallyTeam) team;
    tally_team_init(&team, map->threads, NULL);
    tally_parallel_for(&team, rect.height, decode_row, &(Decoding){map->tone, pixels, rect.width});
  }
  return TRUE;
}

TallyCoding tally_light_map_coding(const TallyJob *job, const TallyImageInfo *stored) {
  const TallyCoding own = tally_coding_of(stored, job->options);
  TallyCoding coding = tally_plain_coding(TALLY_F32, 3, true, own.curved && !own.tone);
  coding.premultiplied = own.premultiplied;
  return coding;
}

TallySource *tally_float_map_new(const TallyJob *job, TallySource *source, int bands) {
  const FloatMap map = {
      {.info = tally_raster_info(source->info.width, source->info.height, bands, TALLY_F32),
       .read = read_map,
       .free = tally_source_free_plain},
      source,
      bands == 4 ? tally_coding_of(&source->info, job->options).tone : NULL,
      tally_job_threads(job)};
  return g_memdup2(&map, sizeof map);
}

gboolean tally_check_map_holds_light(const TallyParam *param, const TallyImageInfo *info,
                                     GError **error) {
  if (tally_check_holds_light(info, error))
    return TRUE;
  g_prefix_error(error, "%s: ", param->name);
  return FALSE;
}

gboolean tally_open_map(const TallyJob *job, const TallyParam *param, int bands, TallySource **map,
                        GError **error) {
  TallySource *stored = tally_job_map(job, param);
  *map = NULL;
  if (!stored)
    return TRUE;
  const TallyImageInfo *image = &job->source->info, *info = &stored->info;
  const double stretch =
      (double)info->width / info->height / ((double)image->width / image->height);
  if (fabs(stretch - 1) > ASPECT_TOLERANCE &&
      !tally_options_int(job->options, &tally_param_stretch_maps))
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("%s: it is %d×%d pixels, another shape than the image's %d×%d. Turn "
                        "stretch-maps on to use it anyway"),
                      param->name, info->width, info->height, image->width, image->height);
  if (bands == 4 && !tally_check_map_holds_light(param, info, error))
    return FALSE;
  if (bands == 2 ? info->bands < 2 : info->red == TALLY_NO_BAND)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      bands == 2 ? _("%s: it needs two bands, for x and y")
                                 : _("%s: it is neither grey nor RGB"),
                      param->name);
  *map = tally_float_map_new(job, stored, bands);
  (*map)->info.width = image->width;
  (*map)->info.height = image->height;
  return TRUE;
}

static double span_of(TallySampleType type) {
  return tally_type_is_float(type) ? 1 : ldexp(1, 8 * (int)tally_type_size(type)) - 1;
}

TallyMapScale tally_scale_of(const TallySource *stored) {
  const TallySampleType type = stored->info.type;
  const double span = span_of(type);
  return (TallyMapScale){
      (float)tally_type_lowest(type),
      nextafterf((float)(1 / span), span > 1 ? 2 : 1)}; /* so that white reaches 1 */
}

gboolean tally_read_depth(TallyJob *job, TallySource *depth, const TallyParam *focus_param,
                          TallyMapScale *scale, float *focus, GError **error) {
  const TallyOptions *options = job->options;
  const TallySource *stored = tally_job_map(job, &tally_param_depth);
  const char *spot = tally_options_text(options, &tally_param_focus_at);
  *focus = (float)tally_options_real(options, focus_param);
  if (!depth)
    return !*spot || tally_fail(error, TALLY_ERROR_OPTION, _("focus-at needs a depth map"));
  double typed[2], place[2];
  float range[] = {(float)tally_type_lowest(stored->info.type), 0};
  range[1] = range[0] + (float)span_of(stored->info.type);
  if (tally_parse_numbers(tally_options_text(options, &tally_param_depth_range), 2, typed)) {
    range[0] = (float)typed[0];
    range[1] = (float)typed[1];
  } else if (tally_type_is_float(stored->info.type) &&
             !tally_survey_extremes(job, depth, range, error)) {
    return FALSE;
  }
  const int near = !tally_options_int(options, &tally_param_invert_depth);
  *scale =
      (TallyMapScale){range[!near], range[0] == range[1] ? 0 : 1 / (range[near] - range[!near])};
  if (!tally_parse_numbers(spot, 2, place))
    return TRUE;
  if (!tally_rect_contains(tally_image_bounds(&depth->info), (int)place[0], (int)place[1]))
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("focus-at: %s lies outside the image of %d×%d pixels"), spot,
                      depth->info.width, depth->info.height);
  if (!depth->read(depth, (TallyRect){(int)place[0], (int)place[1], 1, 1}, focus, error))
    return FALSE;
  *focus = tally_map_share(*scale, *focus);
  return TRUE;
}
