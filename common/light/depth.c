#include "common/light/depth.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/engine/transfer.h"
#include "common/light/extremes.h"
#include "common/light/maps.h"
#include "common/light/params.h"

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
  range[1] = range[0] + (float)tally_span_of(stored->info.type);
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
  if (!tally_job_read(job, depth, (TallyRect){(int)place[0], (int)place[1], 1, 1}, focus, error))
    return FALSE;
  *focus = tally_map_share(*scale, *focus);
  return TRUE;
}
