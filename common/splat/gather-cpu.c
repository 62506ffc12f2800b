#include "common/splat/gather-cpu.h"

#include "common/engine/cpu.h"
#include "common/light/pictures.h"
#include "common/stamps/scatter-cpu.h"

static int block_height(const TallyScatter *plan) {
  return CLAMP(16 * plan->reach, 16, 256);
}

static int pitch_of(const TallyScatter *plan) {
  return TALLY_GATHER_COLUMNS + 2 * plan->reach + 1;
}

size_t tally_gather_worker_scratch(const TallyScatter *plan) {
  return 4 * sizeof(uint64_t) * pitch_of(plan) * (block_height(plan) + 2 * plan->reach);
}

static int by_size_then_sign(const void *a, const void *b) {
  const int32_t first = ((const TallyTap *)a)->weight, second = ((const TallyTap *)b)->weight;
  return ABS(first) != ABS(second) ? ABS(first) - ABS(second) : (first < 0) - (second < 0);
}

static void group_taps(const TallyScatter *plan, int plane, GArray *groups, GArray *offsets) {
  const TallyStamp *stamp = &plan->stamps[plane];
  const int32_t *rows = plan->row_starts + stamp->rows;
  g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(TallyTap));
  g_array_append_vals(sorted, plan->taps + rows[0], rows[2 * stamp->reach + 1] - rows[0]);
  g_array_sort(sorted, by_size_then_sign);
  const TallyTap *taps = (const TallyTap *)sorted->data;
  for (guint i = 0; i < sorted->len;) {
    TallyTapGroup group = {ABS(taps[i].weight), plane, (int)offsets->len, 0};
    for (; i < sorted->len && ABS(taps[i].weight) == group.weight; i++) {
      g_array_append_vals(offsets, &(int32_t){-taps[i].dy * pitch_of(plan) - taps[i].dx}, 1);
      group.added_end += taps[i].weight > 0;
    }
    group.end = (int)offsets->len;
    g_array_append_val(groups, group);
  }
}

void tally_gather_tuned(const void *context, const TallyTile *tile, TallyTeam *team) {
  const TallyScatter *plan = context;
  g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(TallyTapGroup));
  g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(int32_t));
  for (int plane = 0; plane < plan->planes; plane++)
    group_taps(plan, plane, groups, offsets);
  TallyGatherWork work = {plan,
                          tally_tile_frame(tile),
                          block_height(plan),
                          pitch_of(plan),
                          (const TallyTapGroup *)groups->data,
                          (int)groups->len,
                          (const int32_t *)offsets->data};
  tally_parallel_for(team, tally_block_count(tile->cells, TALLY_GATHER_COLUMNS, work.block_height),
                     TALLY_LOOPS(tally_splat_baseline, tally_splat_avx2)->gather_block, &work);
}
