#include "draw/stretch.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 1 << 15 };

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static size_t sample(const float *values, size_t count, size_t stride, float *kept) {
  size_t found = 0;
  /* The place within each run varies, or a stride equal to the width would see one column. */
  for (size_t run = 0; run * stride < count && found < SAMPLES; run++) {
    const float value = values[MIN(run * stride + run * 2654435761U % stride, count - 1)];
    if (!isnan(value))
      kept[found++] = value;
  }
  return found;
}

TallyStretch tally_stretch_of(const float *values, size_t count) {
  g_autofree float *sorted = g_new(float, SAMPLES);
  size_t found = sample(values, count, count / SAMPLES + 1, sorted);
  if (found < 100) /* a small mask in a large image */
    found = sample(values, count, 1, sorted);
  if (found == 0)
    return (TallyStretch){0, 0};
  qsort(sorted, found, sizeof *sorted, compare_floats);
  const TallyStretch inner = {sorted[found / 100], sorted[found - 1 - found / 100]};
  return inner.white > inner.black ? inner : (TallyStretch){sorted[0], sorted[found - 1]};
}
