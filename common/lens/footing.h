/* Counting a subject's pixels along the ground, to find where it stands. Shared by the CPU and the
 * GPU. */
#pragma once

#include "common/lens/focus-shape.h"
#include "common/light/sampling.h"

enum { TALLY_FOOTING_BINS = 2048 };

typedef struct {
  TallyFocusShape ground; /* through the picture's middle */
  TallyMapScale subject_scale;
  float bins_per_pixel;
} TallyFooting;

/* From far to near, or -1 for a pixel that is mostly not the subject. */
TALLY_INLINE int tally_footing_bin(const TallyFooting *plan, const float *subject, TallyRect rect,
                                   int x, int y) {
  if (tally_map_share(plan->subject_scale, subject[tally_rect_index(rect, x, y)]) < 0.5F)
    return -1;
  const float across = tally_across_focus(&plan->ground, (float)x + 0.5F, (float)y + 0.5F);
  return tally_clamp((int)(across * plan->bins_per_pixel + TALLY_FOOTING_BINS * 0.5F), 0,
                     TALLY_FOOTING_BINS - 1);
}
