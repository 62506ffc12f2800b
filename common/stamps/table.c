#include "common/stamps/table.h"

enum { SUM_BITS = 63, FINEST_BITS = 52 };

TallyKernel tally_kernel_new(int reach) {
  TallyKernel kernel = {reach, NULL};
  kernel.weights = g_new0(float, tally_kernel_size(&kernel));
  return kernel;
}

void tally_kernel_clear(TallyKernel *kernel) {
  g_clear_pointer(&kernel->weights, g_free);
}

double tally_kernel_sum(const TallyKernel *kernel) {
  double sum = 0;
  for (size_t i = 0; i < tally_kernel_size(kernel); i++)
    sum += kernel->weights[i];
  return sum;
}

void tally_scatter_plan_init(TallyScatterPlan *plan) {
  *plan = (TallyScatterPlan){
      .scatter = {.planes = 1, .slices = 1, .layers = 1, .sizes = 1, .angles = 1},
      .stamps = g_array_new(FALSE, FALSE, sizeof(TallyStamp)),
      .row_starts = g_array_new(FALSE, FALSE, sizeof(int32_t)),
      .taps = g_array_sized_new(FALSE, FALSE, sizeof(TallyTap), 1),
      .stamp_by_blur = g_array_new(FALSE, FALSE, sizeof(int16_t))};
}

void tally_scatter_plan_clear(TallyScatterPlan *plan) {
  g_array_unref(plan->stamps);
  g_array_unref(plan->row_starts);
  g_array_unref(plan->taps);
  g_array_unref(plan->stamp_by_blur);
  g_free(plan->weights);
  g_free(plan->running_weights);
}

void tally_add_taps(TallyScatterPlan *plan, int reach, const TallyTap *taps, int count,
                    float scale) {
  const TallyStamp stamp = {reach, (int)plan->row_starts->len, scale, 0};
  g_array_set_size(plan->row_starts, stamp.rows + 2 * reach + 2);
  int32_t *starts = &g_array_index(plan->row_starts, int32_t, stamp.rows + reach);
  for (int dy = -reach, at = 0; dy <= reach + 1; dy++) {
    while (at < count && taps[at].dy < dy)
      at++;
    starts[dy] = (int32_t)plan->taps->len + at;
  }
  g_array_append_vals(plan->taps, taps, count);
  g_array_append_val(plan->stamps, stamp);
  plan->scatter.reach = MAX(plan->scatter.reach, reach);
}

void tally_add_stamp(TallyScatterPlan *plan, TallyKernel *kernel, int steps, double total) {
  const size_t size = tally_kernel_size(kernel);
  float largest = 0;
  for (size_t i = 0; i < size; i++)
    largest = MAX(largest, fabsf(kernel->weights[i]));
  /* A power of two keeps whole numbers exact, and a single weight needs no steps at all. */
  const double factor = largest == 0 ? 1
                        : size == 1  ? 1 / (double)largest
                                     : ldexp(steps, -ilogbf(largest * 1.01F));
  gint64 sum = 0;
  const int reach = kernel->reach;
  g_autoptr(GArray) taps = g_array_sized_new(FALSE, FALSE, sizeof(TallyTap), 1);
  for (int dy = -reach; dy <= reach; dy++)
    for (int dx = -reach, before = 0; dx <= reach + 1; dx++) {
      const int weight =
          dx <= reach ? (int)tally_nearest_integer(*tally_kernel_at(kernel, dx, dy) * factor) : 0;
      if (weight != before)
        g_array_append_vals(taps, &(TallyTap){(int16_t)dx, (int16_t)dy, weight - before}, 1);
      sum += before = weight;
    }
  const float scale = (float)(isnan(total) || sum == 0 ? 1 / factor : total / (double)sum);
  for (size_t i = 0; i < size; i++)
    kernel->weights[i] = (float)tally_nearest_integer(kernel->weights[i] * factor) * scale;
  tally_add_taps(plan, reach, (const TallyTap *)taps->data, (int)taps->len, scale);
}

/* Each row's differences add up to zero, so the sum needs no fresh start. */
static int32_t *running_weights_new(const GArray *taps) {
  int32_t *sums = g_new(int32_t, taps->len), running = 0;
  for (guint i = 0; i < taps->len; i++)
    sums[i] = running += g_array_index(taps, TallyTap, i).weight;
  return sums;
}

void tally_finish_stamps(TallyScatterPlan *plan, double most) {
  const int bits = MIN(FINEST_BITS, SUM_BITS - 1 - ilogb(fmax(most, 1)));
  for (guint i = 0; i < plan->stamps->len; i++) {
    TallyStamp *stamp = &g_array_index(plan->stamps, TallyStamp, i);
    stamp->scale = ldexpf(stamp->scale, bits);
  }
  plan->scatter.unit = ldexpf(1, -bits);
  plan->scatter.stamps = (const TallyStamp *)plan->stamps->data;
  plan->scatter.row_starts = (const int32_t *)plan->row_starts->data;
  plan->scatter.taps = (const TallyTap *)plan->taps->data;
  /* Clipping searches a row, and an aperture's taps are in no order. */
  if (!plan->scatter.lens && plan->taps->len > (size_t)TALLY_CLIPPING_TAPS * plan->row_starts->len)
    plan->scatter.running_weights = plan->running_weights = running_weights_new(plan->taps);
  plan->scatter.stamp_by_blur = (const int16_t *)plan->stamp_by_blur->data;
}
