#include "common/stamps/column-runs.h"

/* One thread takes them all in turn, which must not make a launch long. */
enum { MOST_TAPS = 1 << 16 };

static gboolean is_mirrored(const TallyStamping *plan, const TallyStamp *stamp) {
  const int32_t *starts = plan->row_starts + stamp->rows;
  for (int row = 0; row <= 2 * stamp->reach; row++)
    for (int left = starts[row], right = starts[row + 1] - 1; left <= right; left++, right--)
      if (plan->taps[left].dx + plan->taps[right].dx != 1 ||
          plan->taps[left].weight != -plan->taps[right].weight)
        return FALSE;
  return TRUE;
}

/* Takes the taps of rows `bottom` up to `top`, a column at a time. `next` is each row's first. */
static void list_rows(TallyStampTable *table, const TallyStamp *stamp, int bottom, int top,
                      int32_t *next) {
  const int32_t *ends = table->stamping.row_starts + stamp->rows + stamp->reach + 1;
  for (int dx = -stamp->reach; dx <= (table->mirrored ? 0 : stamp->reach + 1); dx++) {
    TallyColumnRun run = {0};
    for (int dy = bottom; dy >= top - 1; dy--) {
      const TallyTap *tap =
          dy >= top && next[dy] < ends[dy] ? table->stamping.taps + next[dy] : NULL;
      const gboolean in_column = tap && tap->dx == dx;
      if (run.count == TALLY_LONGEST_COLUMN_RUN || (run.count > 0 && !in_column)) {
        tally_list_add(&table->column_runs, &run, 1);
        run.count = 0;
      }
      if (!in_column)
        continue;
      if (run.count == 0)
        run = (TallyColumnRun){.dx = tap->dx, .dy = tap->dy};
      run.weights[run.count++] = tap->weight;
      next[dy]++;
    }
  }
}

gboolean tally_ready_taps_for_convolving(TallyStampTable *table, GError **error) {
  const TallyStamping *plan = &table->stamping;
  if (table->largest[0].taps > MOST_TAPS)
    return TRUE;
  g_autofree int32_t *next = tally_allocate(2 * plan->reach + 1, sizeof *next, error);
  if (!next || !tally_unfold_stamps(table, error))
    return FALSE;
  table->mirrored = TRUE;
  for (int plane = 0; plane < plan->planes; plane++)
    table->mirrored &= is_mirrored(plan, &plan->stamps[plane]);
  for (int plane = 0; plane < plan->planes; plane++) {
    const TallyStamp *stamp = &plan->stamps[plane];
    memcpy(next, plan->row_starts + stamp->rows, sizeof *next * (2 * stamp->reach + 1));
    /* A half at a time, so that each run of an outline lies beside the one before. */
    list_rows(table, stamp, stamp->reach, 0, next + stamp->reach);
    list_rows(table, stamp, -1, -stamp->reach, next + stamp->reach);
    table->first_column_runs[plane + 1] = (int)table->column_runs.count;
  }
  return !table->column_runs.failed || tally_out_of_memory(error);
}
