/* A square of weights around a centre. */
#pragma once

#include <glib.h>
#include <string.h>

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

/* The offset from the centre of a weight's column or row. */
static inline int tally_kernel_dx(const TallyKernel *kernel, size_t index) {
  return (int)index % (2 * kernel->reach + 1) - kernel->reach;
}

static inline int tally_kernel_dy(const TallyKernel *kernel, size_t index) {
  return (int)index / (2 * kernel->reach + 1) - kernel->reach;
}

static inline size_t tally_kernel_size(const TallyKernel *kernel) {
  return (size_t)(2 * kernel->reach + 1) * (2 * kernel->reach + 1);
}

/* The index of the first weight from `index` on that is not 0, or else the size. Rays leave most of
 * their square empty. */
static inline size_t tally_kernel_next(const TallyKernel *kernel, size_t index) {
  static const float zeros[32];
  const size_t size = tally_kernel_size(kernel), run = G_N_ELEMENTS(zeros);
  while (index < size && kernel->weights[index] == 0) {
    const gboolean empty =
        index % run == 0 && index + run <= size &&
        memcmp((const char *)(kernel->weights + index), (const char *)zeros, sizeof zeros) == 0;
    index += empty ? run : 1;
  }
  return index;
}

#define TALLY_FOR_WEIGHTS(index, kernel)                                                           \
  for (size_t(index) = tally_kernel_next(kernel, 0); (index) < tally_kernel_size(kernel);          \
       (index) = tally_kernel_next(kernel, (index) + 1))

double tally_kernel_sum(const TallyKernel *kernel);
