#include "common/light/pictures.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/engine/outputs.h"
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
    const TallyCurve *curve = tally_curve_tables(job, coding->tone, coding->type, error);
    if (!curve)
      return FALSE;
    coding->curve = *curve;
    coding->tone = NULL; /* the tables stand for it */
  }
  return TRUE;
}

void tally_declare_picture(TallyJob *job, const TallyCoding *coding, int views) {
  TallyOutputInfo info = {.name = "image",
                          .kind = TALLY_OUTPUT_PICTURE,
                          .image =
                              tally_picture_info(0, 0, tally_coding_bands(coding), coding->type),
                          .step = 1,
                          .views = views};
  info.image.linear = job->source->info.linear;
  info.image.tone = job->source->info.tone;
  info.image.premultiplied = coding->premultiplied;
  tally_job_declare_output(job, &info);
}

gboolean tally_open_picture(TallyJob *job, TallyStage *stage, GError **error) {
  const TallyImageInfo picture = tally_job_output(job, 0, job->region).image;
  stage->area = job->region;
  stage->step = 1;
  stage->halo = job->plan->halo;
  stage->sideways = job->plan->sideways;
  stage->result = (TallySize){.per_cell = tally_pixel_size(&picture)};
  stage->output = (TallyStageOutput){.sink = tally_job_open_output(job, 0, error),
                                     .x = job->region.x,
                                     .y = job->region.y,
                                     .sample_size = tally_type_size(picture.type),
                                     .bands = picture.bands};
  tally_job_add_record(job);
  return stage->output.sink != NULL;
}
