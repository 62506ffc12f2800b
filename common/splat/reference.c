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

static void sum_gaussian(const Scene *scene, const TallyGaussian *gaussian) {
  const int reach = gaussian->reach;
  const TallyRect cells = scene->frame.cells, around = tally_rect_grown(cells, reach);
  typedef int64_t Channels[4];
  g_autofree Channels *values = g_new0(Channels, tally_rect_area(around));
  g_autofree Channels *row_sums = g_new0(Channels, tally_rect_area(around));
  for (int y = around.y; y < around.y + around.height; y++) {
    for (int x = around.x; x < around.x + around.width; x++)
      tally_gaussian_emit(scene->splat, gaussian, &scene->frame, x, y,
                          values[tally_rect_index(around, x, y)], 1);
    for (int x = cells.x; x < cells.x + cells.width; x++)
      for (int dx = -reach; dx <= reach; dx++)
        for (int i = 0; i < 4; i++)
          row_sums[tally_rect_index(around, x, y)][i] +=
              gaussian->weights[reach + dx] * values[tally_rect_index(around, x + dx, y)][i];
  }
  for (int y = cells.y; y < cells.y + cells.height; y++)
    for (int x = cells.x; x < cells.x + cells.width; x++) {
      Channels sums = {0};
      for (int dy = -reach; dy <= reach; dy++)
        for (int i = 0; i < 4; i++)
          sums[i] += gaussian->weights[reach + dy] *
                     tally_gaussian_rescale(row_sums[tally_rect_index(around, x, y + dy)][i]);
      tally_gaussian_develop(scene->splat, gaussian, &scene->frame, x, y, sums);
    }
}

void tally_splat_reference(const void *context, const TallyTile *tile) {
  static const TallyReferenceSteps steps = {emitter_at, tally_splat_expose, develop};
  const TallySplatPlan *plan = context;
  Scene scene = {&plan->splat, tally_splat_frame(tile)};
  g_autofree uint8_t *shares =
      tally_light_shares_reference(tally_splat_light_count(&plan->splat, tile));
  scene.frame.light_shares = shares;
  if (plan->gaussian.weights)
    sum_gaussian(&scene, &plan->gaussian);
  else
    tally_scatter_reference(&plan->table.stamping, tile->cells, &steps, &scene);
}
