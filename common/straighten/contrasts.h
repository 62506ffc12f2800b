/* How a picture's colour changes downwards, in coarse cells that are wider than they are high.
 * Haze, waves and grass average out in them, and long boundaries remain. */
#pragma once

#include "common/straighten/reduced.h"

enum { TALLY_MOST_STRIPS = 128, TALLY_MOST_CONTRAST_ROWS = 384 };

typedef struct {
  float red, green, blue;
} TallyContrast;

typedef struct {
  int strips, rows;
  int strip_width, row_height; /* in the reduced picture's pixels */
  /* Strip by strip: the mean below each row's top less the mean above it. NaN where some of that
   * is not kept, or lies outside. */
  TallyContrast *cells;
} TallyContrasts;

/* It has no strips if the picture is too small. Clear it even if this fails. */
gboolean tally_measure_contrasts(const TallyReduced *picture, TallyContrasts *contrasts,
                                 GError **error);

void tally_contrasts_clear(TallyContrasts *contrasts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyContrasts, tally_contrasts_clear)

static inline double tally_contrast_product(TallyContrast a, TallyContrast b) {
  return (a.red * b.red + a.green * b.green + a.blue * b.blue) / 3;
}
