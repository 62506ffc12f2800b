/* Hoare's selection. The pivots are scattered, so that no usual pattern makes it slow. */
#include "common/straighten/median.h"

#include <stdint.h>

double tally_median(double *values, size_t count) {
  const ptrdiff_t middle = (ptrdiff_t)count / 2;
  uint32_t scatter = 1;
  for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
    scatter *= 0x9E3779B1U;
    const double pivot = values[first + (ptrdiff_t)((uint64_t)scatter * (last - first + 1) >> 32)];
    ptrdiff_t low = first, high = last;
    while (low <= high) {
      while (values[low] < pivot)
        low++;
      while (values[high] > pivot)
        high--;
      if (low > high)
        break;
      const double displaced = values[low];
      values[low++] = values[high];
      values[high--] = displaced;
    }
    first = high < middle ? low : first;
    last = middle < low ? high : last;
  }
  return values[middle];
}
