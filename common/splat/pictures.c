#include "common/splat/pictures.h"

#include "common/error.h"
#include "common/i18n.h"
#include "common/splat/params.h"

static void *build_curve(void *full_scale) {
  const int top = GPOINTER_TO_INT(full_scale), padded = top + 1 + TALLY_CURVE_REACH;
  float *lights = g_new(float, padded), *thresholds = g_new0(float, padded);
  uint16_t *first_codes = g_new(uint16_t, TALLY_CURVE_STEPS);
  for (int code = 0; code < padded; code++) {
    lights[code] = (float)tally_from_srgb((double)code / top);
    thresholds[code] = code > top ? NAN : (float)tally_from_srgb((code - 0.5) / top);
  }
  for (int step = 0, code = 0; step < TALLY_CURVE_STEPS; step++) {
    while (code < top && tally_curve_step(thresholds[code + 1]) < step)
      code++;
    first_codes[step] = (uint16_t)code;
  }
  return g_memdup2(&(TallyCurve){lights, thresholds, first_codes}, sizeof(TallyCurve));
}

gboolean tally_check_holds_light(const TallyImageInfo *image, GError **error) {
  return (image->red != TALLY_NO_BAND && tally_type_lowest(image->type) >= 0) ||
         tally_fail(error, TALLY_ERROR_INPUT,
                    _("This filter takes grey or RGB pictures of unsigned integers or floats"));
}

gboolean tally_coding_init(TallyCoding *coding, const TallyJob *job, GError **error) {
  static GOnce curves[] = {G_ONCE_INIT, G_ONCE_INIT};
  const TallyImageInfo *image = &job->source->info;
  if (!tally_check_holds_light(image, error))
    return FALSE;
  *coding = tally_plain_coding(
      image->type, image->red == image->green ? 1 : 3, image->alpha != TALLY_NO_BAND,
      !image->linear && tally_options_int(job->options, &tally_param_linear));
  if (coding->srgb && tally_type_size(image->type) <= 2)
    coding->curve = *(TallyCurve *)g_once(&curves[image->type == TALLY_U16], build_curve,
                                          GINT_TO_POINTER((int)tally_full_scale(image->type)));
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
  info.image.tone = job->source->info.tone;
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
