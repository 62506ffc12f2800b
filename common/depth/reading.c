#include "common/depth/reading.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/depth/make.h"
#include "common/depth/params.h"
#include "common/engine/transfer.h"
#include "common/light/maps.h"
#include "common/light/params.h"

static gboolean should_refine(const TallyJob *job, const TallySource *stored) {
  const TallyRefineDepth choice = tally_options_int(job->options, &tally_param_refine_depth);
  return choice == TALLY_REFINE_ON ||
         (choice == TALLY_REFINE_AUTO && tally_map_is_coarse(job, stored));
}

static gboolean read_map(TallyJob *job, TallySource **depth, TallyMapScale *scale, GError **error) {
  TallyRoughMaps maps = {.depth = tally_job_map(job, &tally_param_depth)};
  if (!tally_read_depth_scale(job, *depth, &maps.depth_scale, error))
    return FALSE;
  *scale = maps.depth_scale.scale;
  if (should_refine(job, maps.depth)) {
    tally_source_free(*depth);
    *depth = tally_make_map(job, &maps, error);
    *scale = (TallyMapScale){0, 1};
  } else if (maps.depth_scale.distances) {
    tally_source_free(*depth);
    *depth = tally_map_read_as(job, maps.depth, &job->source->info,
                               (TallyMapReading){.reciprocal = true});
  }
  return *depth != NULL;
}

gboolean tally_read_depth(TallyJob *job, TallySource **depth, const TallyParam *focus_param,
                          TallyMapScale *scale, float *focus, GError **error) {
  const TallyImageInfo *image = &job->source->info;
  const char *spot = tally_options_text(job->options, &tally_param_focus_at);
  *focus = (float)tally_options_real(job->options, focus_param);
  if (!*depth)
    return !*spot || tally_fail(error, TALLY_ERROR_OPTION, _("focus-at needs a depth map"));
  double place[2];
  if (!tally_parse_numbers(spot, 2, place))
    return read_map(job, depth, scale, error);
  const TallyRect pixel = {(int)place[0], (int)place[1], 1, 1};
  if (!tally_rect_contains(tally_image_bounds(image), pixel.x, pixel.y))
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("focus-at: %s lies outside the image of %d×%d pixels"), spot, image->width,
                      image->height);
  if (!read_map(job, depth, scale, error) || !tally_job_read(job, *depth, pixel, focus, error))
    return FALSE;
  *focus = tally_map_share(*scale, *focus);
  if (job->findings.made) /* the image has refined the map */
    tally_job_note_finding(job, focus, sizeof *focus);
  return TRUE;
}
