/* A square of weights around a centre. */
#pragma once

#include <glib.h>
#include <stddef.h>

typedef struct {
  int reach;
  float *weights;
} TallyKernel;

/* All its weights are 0. */
gboolean tally_kernel_init(TallyKernel *kernel, int reach, GError **error);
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
