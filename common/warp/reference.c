/* The `warp` stage by its definition: each cell lists what lands on it, and then looks at its list.
 * Of landing.h it takes only the plan, so a slip in the maths there shows as a difference. */
#include "common/warp/reference.h"

#include "common/warp/frame.h"

typedef struct {
  TallyLight light;
  int weight;   /* the area of the cell that it covers, in steps of position */
  int nearness; /* in steps of position too */
} Arrival;

typedef struct {
  const TallyWarp *plan;
  TallyWarpFrame frame;
  GSList **arrivals; /* a list for each of the frame's pixels */
} Scene;

typedef struct {
  float x, y;
} Vector;

static GSList **arrivals_at(const Scene *scene, int x, int y) {
  return &scene->arrivals[tally_rect_index(scene->frame.pixels, x, y)];
}

static int in_steps(float pixels) {
  return (int)rintf(pixels * TALLY_WARP_UNIT);
}

static Vector motion_of(const Scene *scene, size_t source, float depth) {
  const TallyWarp *plan = scene->plan;
  if (!scene->frame.flows)
    return (Vector){plan->shift_x * (depth - plan->focus), plan->shift_y * (depth - plan->focus)};
  const float x = scene->frame.flows[2 * source], y = scene->frame.flows[2 * source + 1];
  return (Vector){isfinite(x) ? x * plan->flow_x : 0, isfinite(y) ? y * plan->flow_y : 0};
}

/* How far a moved pixel and a cell overlap along one axis, in steps. */
static int overlap(int place_in_steps, int cell) {
  return MAX(0, TALLY_WARP_UNIT - ABS(place_in_steps - cell * TALLY_WARP_UNIT));
}

static void move_pixel(const Scene *scene, int x, int y) {
  const TallyWarp *plan = scene->plan;
  const size_t source = tally_rect_index(scene->frame.pixels, x, y);
  const float depth =
      scene->frame.depths ? tally_map_share(plan->depth_scale, scene->frame.depths[source]) : 0;
  const Vector motion = motion_of(scene, source, depth);
  const float nearness = scene->frame.depths ? depth * plan->nearness
                                             : sqrtf(motion.x * motion.x + motion.y * motion.y);
  const int to_x = x * TALLY_WARP_UNIT + in_steps(motion.x),
            to_y = y * TALLY_WARP_UNIT + in_steps(motion.y);
  Arrival arrival = {tally_decode(&plan->coding, scene->frame.image, source), 0,
                     in_steps(nearness)};
  for (int row = to_y / TALLY_WARP_UNIT - 1; row <= to_y / TALLY_WARP_UNIT + 1; row++)
    for (int column = to_x / TALLY_WARP_UNIT - 1; column <= to_x / TALLY_WARP_UNIT + 1; column++) {
      arrival.weight = overlap(to_x, column) * overlap(to_y, row);
      if (arrival.weight == 0 || !tally_rect_contains(scene->frame.pixels, column, row))
        continue;
      GSList **list = arrivals_at(scene, column, row);
      *list = g_slist_prepend(*list, g_memdup2(&arrival, sizeof arrival));
    }
}

static int nearest_of(const GSList *arrivals) {
  int nearest = 0;
  for (; arrivals; arrivals = arrivals->next)
    nearest = MAX(nearest, ((const Arrival *)arrivals->data)->nearness);
  return nearest;
}

/* Adds up the arrivals that are within a pixel of the nearest, or else those behind them. */
static void add_surface(const TallyWarp *plan, const GSList *arrivals, gboolean front,
                        int64_t *sums) {
  const int nearest = nearest_of(arrivals);
  for (; arrivals; arrivals = arrivals->next) {
    const Arrival *arrival = arrivals->data;
    if ((nearest - arrival->nearness < TALLY_WARP_UNIT) != front)
      continue;
    for (int channel = 0; channel < plan->channels; channel++) {
      const float value = tally_channel_of(&plan->coding, arrival->light, channel);
      sums[channel] += llrintf(value * plan->scale) * arrival->weight;
    }
  }
}

static TallyLight scaled(TallyLight light, float factor) {
  return tally_mix(light, factor, light, 0);
}

/* The front surface takes as much of the cell as it covers, and what is behind takes the rest. */
static TallyLight mean_light(const TallyWarp *plan, const GSList *arrivals, float *covered) {
  TallyLight seen = {{0, 0, 0, 0}};
  *covered = 0;
  for (int front = 1; front >= 0 && *covered < 1; front--) {
    int64_t sums[TALLY_MAX_CHANNELS] = {0};
    add_surface(plan, arrivals, front, sums);
    const float coverage = (float)sums[plan->channels - 1] * plan->unit;
    if (coverage == 0)
      continue;
    const float taken = fminf(coverage, 1 - *covered);
    const TallyLight light = tally_light_of(&plan->coding, sums, plan->unit, coverage);
    seen = tally_mix(seen, 1, light, taken / coverage);
    *covered += taken;
  }
  return scaled(seen, 1 / *covered);
}

static const GSList *first_arrivals_along(const Scene *scene, int x, int y, Vector ray) {
  for (int step = 1; step <= scene->plan->fill_reach; step++) {
    const int column = x + (int)rintf(ray.x * (float)step),
              row = y + (int)rintf(ray.y * (float)step);
    if (tally_rect_contains(scene->frame.pixels, column, row) && *arrivals_at(scene, column, row))
      return *arrivals_at(scene, column, row);
  }
  return NULL;
}

/* The farthest of a hole's sides, the first of equals, or NULL if none is in reach. */
static const GSList *filling_for(const Scene *scene, int x, int y) {
  const TallyWarp *plan = scene->plan;
  const float longer = fmaxf(fabsf(plan->shift_x), fabsf(plan->shift_y));
  const Vector along = scene->frame.flows || longer == 0
                           ? (Vector){1, 0}
                           : (Vector){plan->shift_x / longer, plan->shift_y / longer};
  const Vector rays[] = {along, {-along.x, -along.y}, {0, 1}, {0, -1}};
  const GSList *farthest = NULL;
  for (int ray = 0; ray < (scene->frame.flows ? 4 : 2); ray++) {
    const GSList *side = first_arrivals_along(scene, x, y, rays[ray]);
    if (side && (!farthest || nearest_of(side) < nearest_of(farthest)))
      farthest = side;
  }
  return farthest;
}

static TallyLight light_at(const Scene *scene, int x, int y) {
  const TallyWarp *plan = scene->plan;
  const GSList *own = *arrivals_at(scene, x, y), *shown = own ? own : filling_for(scene, x, y);
  float covered = 0;
  const TallyLight light = shown ? mean_light(plan, shown, &covered)
                                 : tally_decode(&plan->coding, scene->frame.image,
                                                tally_rect_index(scene->frame.pixels, x, y));
  /* Where holes are transparent, two thirds of a cell make it opaque. */
  return plan->fill_reach == 0 ? scaled(light, fminf(covered * 1.5F, 1)) : light;
}

void tally_warp_reference(const void *plan, const TallyTile *tile) {
  const TallyRect pixels = tile->pixels, cells = tile->cells;
  g_autofree GSList **arrivals = g_new0(GSList *, tally_rect_area(pixels));
  const Scene scene = {plan, tally_warp_frame(tile), arrivals};
  for (int y = pixels.y; y < pixels.y + pixels.height; y++)
    for (int x = pixels.x; x < pixels.x + pixels.width; x++)
      move_pixel(&scene, x, y);
  for (int y = cells.y; y < cells.y + cells.height; y++)
    for (int x = cells.x; x < cells.x + cells.width; x++)
      tally_encode(&scene.plan->result_coding, tile->result, tally_rect_index(cells, x, y),
                   light_at(&scene, x, y));
  for (size_t i = 0; i < tally_rect_area(pixels); i++)
    g_slist_free_full(arrivals[i], g_free);
}
