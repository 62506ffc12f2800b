#include "common/stamps/kernel.h"

#include "common/base/memory.h"

gboolean tally_kernel_init(TallyKernel *kernel, int reach, GError **error) {
  kernel->reach = reach;
  kernel->weights = tally_allocate_zeros(tally_kernel_size(kernel), sizeof(float), error);
  return kernel->weights != NULL;
}

void tally_kernel_clear(TallyKernel *kernel) {
  g_clear_pointer(&kernel->weights, g_free);
}

double tally_kernel_sum(const TallyKernel *kernel) {
  double sum = 0;
  TALLY_FOR_WEIGHTS (i, kernel)
    sum += kernel->weights[i];
  return sum;
}
