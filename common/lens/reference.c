#include "common/lens/reference.h"

#include "common/lens/plan.h"
#include "common/light/small-lights.h"
#include "common/stamps/scatter-reference.h"

typedef struct {
  const TallyLens *lens;
  TallyLensFrame frame;
  TallyBlurs blurs;
} Scene;

static int16_t *find_blurs(const TallyLens *plan, const TallyLensFrame *frame) {
  const TallyRect rect = frame->pixels;
  g_autofree int16_t *raw = g_new0(int16_t, tally_rect_area(rect));
  int16_t *blurs = g_new0(int16_t, tally_rect_area(rect));
  for (int i = 0; i < (int)tally_rect_area(rect); i++)
    raw[i] = tally_raw_blur(plan, frame, rect.x + i % rect.width, rect.y + i / rect.width);
  for (int i = 0; i < (int)tally_rect_area(rect); i++)
    blurs[i] =
        tally_snapped_blur(plan, frame, raw, rect.x + i % rect.width, rect.y + i / rect.width);
  return blurs;
}

static TallyEmitter emitter_at(const void *context, int layer, int x, int y) {
  const Scene *scene = context;
  return tally_lens_emitter(scene->lens, &scene->frame, &scene->blurs, layer, x, y);
}

static void develop(const void *context, int x, int y, TallyExposure exposure) {
  const Scene *scene = context;
  tally_lens_develop(scene->lens, &scene->frame, &scene->blurs, x, y, exposure);
}

void tally_lens_reference(const void *context, const TallyTile *tile) {
  static const TallyReferenceSteps steps = {emitter_at, tally_lens_expose, develop};
  const TallyLensPlan *plan = context;
  TallyLensFrame frame = tally_lens_frame(tile);
  g_autofree uint8_t *shares =
      tally_light_shares_reference(tally_lens_light_count(&plan->lens, tile));
  frame.light_shares = shares;
  g_autofree int16_t *blurs = find_blurs(&plan->lens, &frame);
  const Scene scene = {&plan->lens, frame, {.rect = tile->pixels, .snapped = blurs}};
  tally_scatter_reference(&plan->table.stamping, tile->cells, &steps, &scene);
}

void tally_sharpness_reference(const void *context, const TallyTile *tile) {
  const TallyLensPlan *plan = context;
  const TallyLensFrame frame = tally_lens_frame(tile);
  const TallyRect cells = tile->cells;
  for (int i = 0; i < (int)tally_rect_area(cells); i++)
    ((uint8_t *)tile->result)[i] = tally_sharpness_at(
        &plan->lens, &frame, cells.x + i % cells.width, cells.y + i / cells.width);
}
