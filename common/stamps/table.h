/* Builds the table of stamps on the host. */
#pragma once

#include "common/stamps/stamps.h"

#include <glib.h>

/* A square of weights around a centre. */
typedef struct {
  int reach;
  float *weights;
} TallyKernel;

TallyKernel tally_kernel_new(int reach);
void tally_kernel_clear(TallyKernel *kernel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyKernel, tally_kernel_clear)

static inline float *tally_kernel_at(const TallyKernel *kernel, int dx, int dy) {
  return kernel->weights + (ptrdiff_t)(dy + kernel->reach) * (2 * kernel->reach + 1) + dx +
         kernel->reach;
}

static inline size_t tally_kernel_size(const TallyKernel *kernel) {
  return (size_t)(2 * kernel->reach + 1) * (2 * kernel->reach + 1);
}

double tally_kernel_sum(const TallyKernel *kernel);

typedef struct {
  TallyScatter scatter;
  GArray *stamps, *row_starts, *taps, *stamp_by_blur;
  int32_t *weights, *running_weights;
} TallyScatterPlan;

void tally_scatter_plan_init(TallyScatterPlan *plan);
void tally_scatter_plan_clear(TallyScatterPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyScatterPlan, tally_scatter_plan_clear)

/* Rounds the weights so that the largest is about `steps`, and scales them to sum to `total`, or
 * with NaN leaves their size. The kernel is left holding the weights that the stamp applies. */
void tally_add_stamp(TallyScatterPlan *plan, TallyKernel *kernel, int steps, double total);

/* Adds a stamp from its differences, row by row. `scale` is the weight that a 1 stands for.
 */
void tally_add_taps(TallyScatterPlan *plan, int reach, const TallyTap *taps, int count,
                    float scale);

/* Chooses the fixed point, given that no sum of light can pass `most`, and links the tables in. */
void tally_finish_stamps(TallyScatterPlan *plan, double most);
