#include "common/splat/reference.h"

#include "common/light/small-lights.h"
#include "common/splat/plan.h"
#include "common/stamps/scatter-reference.h"

typedef struct {
  const TallySplat *splat;
  TallySplatFrame frame;
} Scene;

static TallyEmitter emitter_at(const void *context, int layer G_GNUC_UNUSED, int x, int y) {
  const Scene *scene = context;
  return tally_splat_emitter(scene->splat, &scene->frame, x, y);
}

static void develop(const void *context, int x, int y, TallyExposure exposure) {
  const Scene *scene = context;
  tally_splat_develop(scene->splat, &scene->frame, x, y, exposure.light);
}

void tally_splat_reference(const void *context, const TallyTile *tile) {
  static const TallyReferenceSteps steps = {emitter_at, tally_splat_expose, develop};
  const TallySplatPlan *plan = context;
  Scene scene = {&plan->splat, tally_splat_frame(tile)};
  g_autofree uint8_t *shares =
      tally_light_shares_reference(tally_splat_light_count(&plan->splat, tile));
  scene.frame.light_shares = shares;
  tally_scatter_reference(&plan->table.stamping, tile->cells, &steps, &scene);
}
