#include "common/stamps/recent.h"

/* Beside the stamping that larger tables do, tracing them takes no time. */
enum { MOST_KEPT_TAPS = 1 << 20 };

static void copy_list(TallyList *to, const TallyList *from) {
  tally_list_add(to, from->items, from->count);
}

static gboolean copy_stamps(TallyStampTable *to, const TallyStampTable *from, GError **error) {
  copy_list(&to->stamps, &from->stamps);
  copy_list(&to->row_starts, &from->row_starts);
  copy_list(&to->taps, &from->taps);
  copy_list(&to->quarters, &from->quarters);
  to->tap_count = from->tap_count;
  to->stamping.reach = from->stamping.reach;
  return tally_check_stamps(to, error);
}

static void free_table(void *table) {
  tally_stamp_table_clear(table);
  g_free(table);
}

static GBytes *key_of(const TallyAperture *apertures, int count, GError **error) {
  double(*numbers)[4] = tally_allocate(count, sizeof *numbers, error);
  for (int i = 0; numbers && i < count; i++) {
    const TallyAperture *one = &apertures[i];
    memcpy(numbers[i], (double[]){one->blades, one->degrees, one->curvature, one->radius},
           sizeof *numbers);
  }
  return numbers ? g_bytes_new_take(numbers, count * sizeof *numbers) : NULL;
}

static void remember(TallyEngine *engine, GBytes *key, const TallyStampTable *table) {
  TallyStampTable *copy = g_new(TallyStampTable, 1);
  tally_stamp_table_init(copy, &table->stamping.coding, FALSE);
  g_autoptr(GBytes) kept = g_bytes_new_with_free_func(copy, sizeof *copy, free_table, copy);
  if (copy_stamps(copy, table, NULL))
    tally_engine_remember(engine, key, kept);
}

gboolean tally_add_recent_apertures(const TallyJob *job, TallyStampTable *table,
                                    const TallyAperture *apertures, int count, GError **error) {
  g_autoptr(GBytes) key = key_of(apertures, count, error);
  if (!key)
    return FALSE;
  g_autoptr(GBytes) recent = tally_engine_recall(job->engine, key);
  if (recent)
    return copy_stamps(table, g_bytes_get_data(recent, NULL), error);
  if (!tally_add_apertures(table, apertures, count, tally_job_threads(job), error))
    return FALSE;
  if (table->tap_count <= MOST_KEPT_TAPS)
    remember(job->engine, key, table);
  return TRUE;
}
