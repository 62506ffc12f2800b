#include "common/splat/maps.h"

#include "common/error.h"
#include "common/i18n.h"
#include "common/splat/params.h"
#include "common/text.h"

#define ASPECT_TOLERANCE 0.02

typedef struct {
  TallySource source;
  TallySource *stored;
} FloatMap;

static float finite_sample(const void *pixels, TallySampleType type, size_t index) {
  const float value = (float)tally_load_sample(pixels, type, index);
  return isfinite(value) ? value : NAN;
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
    return finite_sample(pixels, info->type, first + band);
  return (float)((13933.0 * finite_sample(pixels, info->type, first + info->red) +
                  46871.0 * finite_sample(pixels, info->type, first + info->green) +
                  4732.0 * finite_sample(pixels, info->type, first + info->blue)) /
                 65536);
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

static gboolean read_map(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  TallySource *stored = ((FloatMap *)source)->stored;
  const TallyImageInfo *own = &source->info, *info = &stored->info;
  const gboolean same_size = own->width == info->width && own->height == info->height;
  if (same_size && info->type == TALLY_F32 && info->bands == own->bands)
    return stored->read(stored, rect, pixels, error);
  float across, down, *out = pixels;
  TallyRect from = {locate(rect.x, own->width, info->width, &across),
                    locate(rect.y, own->height, info->height, &down), 0, 0};
  from.width = locate(rect.x + rect.width - 1, own->width, info->width, &across) + 2 - from.x;
  from.height = locate(rect.y + rect.height - 1, own->height, info->height, &down) + 2 - from.y;
  from = same_size ? rect : tally_rect_intersect(from, tally_image_bounds(info));
  g_autofree void *samples = g_malloc_n(tally_rect_area(from), tally_pixel_size(info));
  if (!stored->read(stored, from, samples, error))
    return FALSE;
  for (size_t i = 0; same_size && i < tally_rect_area(rect); i++)
    for (int band = 0; band < own->bands; band++)
      *out++ = map_value(info, samples, i, own->bands, band);
  for (int y = rect.y; !same_size && y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++) {
      const size_t at = tally_rect_index(from, locate(x, own->width, info->width, &across),
                                         locate(y, own->height, info->height, &down));
      for (int band = 0; band < own->bands; band++) {
        const float top = between(info, samples, at, 1, across, own->bands, band);
        *out++ = down == 0 ? top
                           : top + down * (between(info, samples, at + from.width, 1, across,
                                                   own->bands, band) -
                                           top);
      }
    }
  return TRUE;
}

TallySource *tally_float_map_new(TallySource *source, int bands) {
  const FloatMap map = {
      {tally_raster_info(source->info.width, source->info.height, bands, TALLY_F32), read_map,
       tally_source_free_plain},
      source};
  return g_memdup2(&map, sizeof map);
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
  if (bands == 2 ? info->bands < 2 : info->red == TALLY_NO_BAND)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      bands == 2 ? _("%s: it needs two bands, for x and y")
                                 : _("%s: it is neither grey nor RGB"),
                      param->name);
  *map = tally_float_map_new(stored, bands);
  (*map)->info.width = image->width;
  (*map)->info.height = image->height;
  return TRUE;
}

typedef struct {
  const TallyImageInfo *info;
  float lowest, highest;
} Extremes;

static gboolean widen(void *context, const TallyTile *tile, GError **error G_GNUC_UNUSED) {
  Extremes *found = context;
  float lowest = found->lowest, highest = found->highest;
  for (size_t i = 0, count = tally_rect_area(tile->pixels) * found->info->bands; i < count; i++) {
    const float value = finite_sample(tile->inputs[0], found->info->type, i);
    lowest = value < lowest ? value : lowest;
    highest = value > highest ? value : highest;
  }
  *found = (Extremes){found->info, lowest, highest};
  return TRUE;
}

gboolean tally_survey_extremes(TallyJob *job, TallySource *source, float extremes[2],
                               GError **error) {
  Extremes found = {&source->info, INFINITY, -INFINITY};
  const TallyStage stage = {.name = "survey",
                            .inputs = {source},
                            .area = tally_image_bounds(&source->info),
                            .step = 1,
                            .collect = widen,
                            .collector = &found};
  tally_job_set_progress_span(job, 0, 0);
  const gboolean ok = tally_job_run_stage(job, &stage, error);
  extremes[0] = found.lowest <= found.highest ? found.lowest : 0;
  extremes[1] = found.lowest <= found.highest ? found.highest : 0;
  tally_job_set_progress_span(job, 0, 1);
  return ok;
}

gboolean tally_survey_brightest(TallyJob *job, const TallyCoding *coding, double *brightest,
                                GError **error) {
  float extremes[] = {0, 1};
  if (tally_type_is_float(coding->type) &&
      !tally_survey_extremes(job, job->source, extremes, error))
    return FALSE;
  const double stored = fmaxf(1, fmaxf(-extremes[0], extremes[1]));
  *brightest = fmin(TALLY_BRIGHTEST, coding->srgb ? tally_from_srgb(stored) : stored);
  return TRUE;
}

TallyMapScale tally_scale_of(const TallySource *stored) {
  const TallySampleType type = stored->info.type;
  const double span = tally_type_is_float(type) ? 1 : ldexp(1, 8 * (int)tally_type_size(type)) - 1;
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
  range[1] = range[0] + (float)(ldexp(1, 8 * (int)tally_type_size(stored->info.type)) - 1);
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

gboolean tally_coding_init(TallyCoding *coding, GBytes **tables, const TallyJob *job,
                           GError **error) {
  const TallyImageInfo *image = &job->source->info;
  if (image->red == TALLY_NO_BAND || tally_type_lowest(image->type) < 0)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("This filter takes grey or RGB pictures of unsigned integers or floats"));
  *coding = (TallyCoding){image->type,
                          image->red == image->green ? 1 : 3,
                          image->alpha != TALLY_NO_BAND,
                          !image->linear && tally_options_int(job->options, &tally_param_linear),
                          NULL,
                          NULL};
  if (!coding->srgb || tally_type_size(image->type) > 2)
    return TRUE;
  const size_t codes = (size_t)tally_full_scale(image->type) + 1;
  float *both = g_new(float, 2 * codes);
  for (size_t code = 0; code < codes; code++) {
    both[code] = (float)tally_from_srgb((double)code / (double)(codes - 1));
    both[codes + code] = (float)tally_from_srgb(((double)code - 0.5) / (double)(codes - 1));
  }
  coding->lights = both;
  coding->thresholds = both + codes;
  *tables = g_bytes_new_take(both, 2 * codes * sizeof *both);
  return TRUE;
}

TallyFrame tally_tile_frame(const TallyTile *tile) {
  return (TallyFrame){tile->cells,
                      tile->pixels,
                      tile->inputs[0],
                      {tile->inputs[1], tile->inputs[2], tile->inputs[3]},
                      tile->result};
}

gboolean tally_open_picture(TallyJob *job, const TallyCoding *coding, int copies,
                            TallyPictureCollector *collector, GError **error) {
  const int bands = tally_coding_bands(coding);
  TallyOutputInfo info = {.kind = TALLY_OUTPUT_PICTURE,
                          .image = tally_picture_info(job->region.width * copies,
                                                      job->region.height, bands, coding->type),
                          .origin_x = job->region.x,
                          .origin_y = job->region.y,
                          .step = 1};
  info.image.linear = job->source->info.linear;
  tally_job_add_record(job);
  *collector = (TallyPictureCollector){job->front.open_output(job->front.context, &info, error),
                                       job->region.x,
                                       job->region.y,
                                       bands,
                                       0,
                                       bands,
                                       tally_type_size(coding->type)};
  return collector->sink != NULL;
}

gboolean tally_collect_picture(void *collector, const TallyTile *tile, GError **error) {
  const TallyPictureCollector *to = collector;
  const TallyRect rect = {tile->cells.x - to->x, tile->cells.y - to->y, tile->cells.width,
                          tile->cells.height};
  return to->sink->write(
      to->sink,
      &(TallyBlock){rect, to->first_band, to->band_count,
                    (const char *)tile->result + to->first_band * to->sample_size, to->bands,
                    (size_t)to->bands * rect.width, 1},
      error);
}
