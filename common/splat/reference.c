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

typedef int64_t Channels[4];

static void add_gaussian(const Scene *scene, const TallyGaussian *gaussian, Channels *sums) {
  const int reach = gaussian->reach;
  const TallyRect cells = scene->frame.cells, around = tally_rect_grown(cells, reach);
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
    for (int x = cells.x; x < cells.x + cells.width; x++)
      for (int dy = -reach; dy <= reach; dy++)
        for (int i = 0; i < 4; i++)
          sums[tally_rect_index(cells, x, y)][i] +=
              gaussian->weights[reach + dy] *
              tally_gaussian_rescale(row_sums[tally_rect_index(around, x, y + dy)][i]);
}

static void sum_gaussians(const Scene *scene, const TallyGaussian *gaussians) {
  const TallyRect cells = scene->frame.cells;
  g_autofree Channels *sums = g_new0(Channels, tally_rect_area(cells));
  for (int size = 0; size < scene->splat->sizes; size++)
    add_gaussian(scene, &gaussians[size], sums);
  for (int y = cells.y; y < cells.y + cells.height; y++)
    for (int x = cells.x; x < cells.x + cells.width; x++)
      tally_gaussian_develop(scene->splat, gaussians, &scene->frame, x, y,
                             sums[tally_rect_index(cells, x, y)]);
}

void tally_splat_reference(const void *context, const TallyTile *tile) {
  static const TallyReferenceSteps steps = {emitter_at, tally_splat_expose, develop};
  const TallySplatPlan *plan = context;
  Scene scene = {&plan->splat, tally_splat_frame(tile)};
  g_autofree uint8_t *shares =
      tally_light_shares_reference(tally_splat_light_count(&plan->splat, tile));
  scene.frame.light_shares = shares;
  if (plan->separable)
    sum_gaussians(&scene, plan->gaussians);
  else
    tally_scatter_reference(&plan->table.stamping, tile->cells, &steps, &scene);
}
