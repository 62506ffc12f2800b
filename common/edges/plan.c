#include "common/edges/plan.h"

#define STROKE_WIDTH 5.6 /* what a stroke of 5 px measures once it is smoothed */
#define FAINTEST_CONTRAST (1.5 / 255)
#define CRISP_CONTRAST (4.0 / 255) /* above the steps that rounding and compression leave */

static void plan_blur(TallyEdgePlan *plan, double sigma) {
  double bell[TALLY_MAX_BLUR_RADIUS + 1] = {1}, total = 1;
  plan->radius = MIN((int)ceil(3 * sigma), TALLY_MAX_BLUR_RADIUS);
  for (int i = 1; i <= plan->radius; i++)
    total += 2 * (bell[i] = exp(-0.5 * i * i / (sigma * sigma)));
  plan->weights[0] = 1 << TALLY_BLUR_BITS;
  for (int i = 1; i <= plan->radius; i++) {
    plan->weights[i] = (uint16_t)llround(bell[i] / total * (1 << TALLY_BLUR_BITS));
    plan->weights[0] -= 2 * plan->weights[i];
  }
}

/* The strength of a sharp step of this contrast. */
static int strength_of(const TallyEdgePlan *plan, double contrast) {
  return isnan(contrast) ? -1
                         : (int)(contrast * TALLY_WHITE / 2 *
                                 (plan->weights[0] + plan->weights[1]) / (1 << TALLY_BLUR_BITS));
}

TallyEdgePlan tally_plan_edges(const TallyImageInfo *image, const TallyEdgeRequest *request) {
  TallyEdgePlan plan = {.kind = request->kind,
                        .width = image->width,
                        .height = image->height,
                        .mask_pitch = tally_divide_up(image->width, 32),
                        .type = image->type,
                        .bands = image->bands,
                        .red = image->red,
                        .green = image->green,
                        .blue = image->blue,
                        .alpha = image->alpha,
                        .premultiplied = image->premultiplied,
                        .threshold = (int)ceil(request->threshold * TALLY_WHITE - 1e-6),
                        .stroke_width = (float)fmax(STROKE_WIDTH, 2 * request->smoothing + 1.5)};
  plan_blur(&plan, request->smoothing);
  plan.low = strength_of(&plan, request->low);
  plan.high = strength_of(&plan, request->high);
  plan.faintest = strength_of(&plan, FAINTEST_CONTRAST);
  plan.crisp =
      (int)(strength_of(&plan, CRISP_CONTRAST) / (1 + request->smoothing * request->smoothing));
  return plan;
}
