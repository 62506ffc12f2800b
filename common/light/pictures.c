#include "common/light/pictures.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/light/curves.h"
#include "common/light/params.h"

gboolean tally_check_holds_light(const TallyImageInfo *image, GError **error) {
  return (image->red != TALLY_NO_BAND && tally_type_lowest(image->type) >= 0) ||
         tally_fail(error, TALLY_ERROR_INPUT,
                    _("This filter takes grey or RGB pictures of unsigned integers or floats"));
}

TallyCoding tally_coding_of(const TallyImageInfo *image, const TallyOptions *options) {
  TallyCoding coding = tally_plain_coding(
      image->type, image->red == image->green ? 1 : 3, image->alpha != TALLY_NO_BAND,
      !image->linear && tally_options_int(options, &tally_param_linear));
  coding.premultiplied = coding.alpha && image->premultiplied;
  coding.tone = coding.curved ? image->tone : NULL;
  return coding;
}

gboolean tally_coding_init(TallyCoding *coding, const TallyJob *job, GError **error) {
  if (!tally_check_holds_light(&job->source->info, error))
    return FALSE;
  *coding = tally_coding_of(&job->source->info, job->options);
  if (coding->curved && tally_type_size(coding->type) <= 2) {
    coding->curve = tally_curve_tables(job, coding->tone, coding->type);
    coding->tone = NULL; /* the tables stand for it */
  }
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
  info.image.premultiplied = coding->premultiplied;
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
