#include "common/splat/stamps.h"

enum { SUBROWS = 16, SUM_BITS = 62, FINEST_BITS = 52 };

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

/* Each blade is an arc through two corners, so the aperture is where some discs overlap. */
typedef struct {
  int count;
  double radius, x[32], y[32];
} Discs;

static Discs discs_of(TallyAperture aperture, double circumradius) {
  if (aperture.blades < 3)
    return (Discs){1, circumradius, {0}, {0}};
  Discs discs = {aperture.blades, circumradius / fmax(aperture.curvature, 1e-4), {0}, {0}};
  const double half = G_PI / aperture.blades, chord = circumradius * sin(half);
  const double behind =
      circumradius * cos(half) - sqrt(discs.radius * discs.radius - chord * chord);
  for (int i = 0; i < discs.count; i++) {
    const double angle = aperture.degrees * (G_PI / 180) + (2 * i + 1) * half;
    discs.x[i] = behind * cos(angle);
    discs.y[i] = -behind * sin(angle);
  }
  return discs;
}

/* Adds one subrow to a row's differences, which start at its leftmost pixel. */
static void add_span(const Discs *discs, double y, int reach, double *changes) {
  double ends[] = {-reach - 0.5, reach + 0.5};
  for (int i = 0; i < discs->count; i++) {
    const double half =
        sqrt(fmax(0, discs->radius * discs->radius - (y - discs->y[i]) * (y - discs->y[i])));
    ends[0] = fmax(ends[0], discs->x[i] - half);
    ends[1] = fmin(ends[1], discs->x[i] + half);
  }
  for (int end = 0; end < 2 && ends[0] < ends[1]; end++) {
    const double place = ends[end] + reach + 0.5, part = place - floor(place),
                 sign = (end ? -1.0 : 1.0) / SUBROWS;
    changes[(int)place] += sign * (1 - part);
    changes[(int)place + 1] += sign * part;
  }
}

TallyKernel tally_aperture_kernel(TallyAperture aperture, double radius) {
  const double circumradius = sqrt(radius * radius + 0.25);
  const Discs discs = discs_of(aperture, circumradius);
  const TallyKernel kernel = tally_kernel_new((int)ceil(circumradius - 0.5));
  const int reach = kernel.reach;
  g_autofree double *changes = g_new(double, 2 * reach + 3);
  for (int dy = -reach; dy <= reach; dy++) {
    memset(changes, 0, sizeof *changes * (2 * reach + 3));
    for (int subrow = 0; subrow < SUBROWS; subrow++)
      add_span(&discs, dy - 0.5 + (subrow + 0.5) / SUBROWS, reach, changes);
    double share = 0;
    for (int dx = -reach; dx <= reach; dx++)
      *tally_kernel_at(&kernel, dx, dy) = (float)(share += changes[dx + reach]);
  }
  return kernel;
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
  g_clear_pointer(&plan->tables, g_bytes_unref);
}

void tally_add_stamp(TallyScatterPlan *plan, TallyKernel *kernel, int steps, double total,
                     int slice) {
  const size_t size = tally_kernel_size(kernel);
  float largest = 0;
  for (size_t i = 0; i < size; i++)
    largest = MAX(largest, fabsf(kernel->weights[i]));
  /* A power of two keeps whole numbers exact, and a single weight needs no steps at all. */
  const double factor = largest == 0 ? 1
                        : size == 1  ? 1 / (double)largest
                                     : ldexp(steps, -ilogbf(largest * 1.01F));
  gint64 sum = 0;
  TallyStamp stamp = {kernel->reach, (int)plan->row_starts->len, 0, slice};
  for (int dy = -stamp.reach; dy <= stamp.reach + 1; dy++) {
    g_array_append_vals(plan->row_starts, &(int32_t){(int32_t)plan->taps->len}, 1);
    for (int dx = -stamp.reach, before = 0; dy <= stamp.reach && dx <= stamp.reach + 1; dx++) {
      const int weight = dx <= stamp.reach
                             ? (int)tally_nearest_integer(*tally_kernel_at(kernel, dx, dy) * factor)
                             : 0;
      if (weight != before)
        g_array_append_vals(plan->taps, &(TallyTap){(int16_t)dx, (int16_t)dy, weight - before}, 1);
      sum += before = weight;
    }
  }
  stamp.scale = (float)(isnan(total) || sum == 0 ? 1 / factor : total / (double)sum);
  for (size_t i = 0; i < size; i++)
    kernel->weights[i] = (float)tally_nearest_integer(kernel->weights[i] * factor) * stamp.scale;
  g_array_append_val(plan->stamps, stamp);
  plan->scatter.reach = MAX(plan->scatter.reach, stamp.reach);
  plan->scatter.slices = MAX(plan->scatter.slices, slice + 1);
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
  plan->scatter.stamp_by_blur = (const int16_t *)plan->stamp_by_blur->data;
}
