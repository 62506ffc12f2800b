#include "common/splat/gather.h"

static int by_size_then_sign(const void *a, const void *b) {
  const int32_t first = ((const TallyTap *)a)->weight, second = ((const TallyTap *)b)->weight;
  return ABS(first) != ABS(second) ? ABS(first) - ABS(second) : (first < 0) - (second < 0);
}

static int first_tap(const TallyStamping *plan, int plane) {
  return plan->row_starts[plan->stamps[plane].rows];
}

static int end_tap(const TallyStamping *plan, int plane) {
  const TallyStamp *stamp = &plan->stamps[plane];
  return plan->row_starts[stamp->rows + 2 * stamp->reach + 1];
}

static void group_taps(TallyGather *gather, const TallyStamping *plan, int plane, TallyTap *taps) {
  const int first = first_tap(plan, plane), end = end_tap(plan, plane);
  for (int i = first; i < end; i++)
    taps[i] = plan->taps[i];
  qsort(taps + first, end - first, sizeof *taps, by_size_then_sign);
  for (int i = first; i < end;) {
    TallyTapGroup group = {ABS(taps[i].weight), plane, i, 0};
    for (; i < end && ABS(taps[i].weight) == group.weight; i++) {
      gather->offsets[i] = -taps[i].dy * gather->pitch - taps[i].dx;
      group.added_end += taps[i].weight > 0;
    }
    group.end = i;
    gather->groups[gather->group_count++] = group;
  }
}

gboolean tally_gather_init(TallyGather *gather, const TallyStamping *plan, GError **error) {
  const int taps = end_tap(plan, plan->planes - 1);
  *gather = (TallyGather){.block_height = CLAMP(16 * plan->reach, 16, 256),
                          .pitch = TALLY_GATHER_COLUMNS + 2 * plan->reach + 1};
  gather->block_size =
      4 * sizeof(uint64_t) * gather->pitch * (gather->block_height + 2 * plan->reach);
  gather->groups = tally_allocate(taps, sizeof *gather->groups, NULL);
  gather->offsets = tally_allocate(taps, sizeof *gather->offsets, NULL);
  g_autofree TallyTap *sorted = tally_allocate(taps, sizeof *sorted, NULL);
  if (!gather->groups || !gather->offsets || !sorted)
    return tally_out_of_memory(error);
  for (int plane = 0; plane < plan->planes; plane++)
    group_taps(gather, plan, plane, sorted);
  return TRUE;
}

void tally_gather_clear(TallyGather *gather) {
  g_free(gather->groups);
  g_free(gather->offsets);
}

/* They are summed back from the stamps' differences. */
int32_t *tally_gather_weights_new(const TallyStamping *plan, GError **error) {
  int32_t(*weights)[TALLY_GATHER_SIDE][TALLY_GATHER_SIDE] =
      tally_allocate_zeros(plan->channels, sizeof *weights, error);
  for (int channel = 0; weights && channel < plan->channels; channel++) {
    const int plane = channel % plan->planes;
    for (int i = first_tap(plan, plane); i < end_tap(plan, plane); i++) {
      const TallyTap tap = plan->taps[i];
      for (int dx = tap.dx; dx <= TALLY_GATHER_REACH; dx++)
        weights[channel][tap.dy + TALLY_GATHER_REACH][dx + TALLY_GATHER_REACH] += tap.weight;
    }
  }
  return (int32_t *)weights;
}
