/* How a picture's colour changes downwards, in coarse cells that are wider than they are high.
 * Haze, waves and grass average out in them, and long boundaries remain. */
#pragma once

#include "common/straighten/reduced.h"

enum { TALLY_MOST_STRIPS = 128, TALLY_MOST_CONTRAST_ROWS = 384 };

/* Changes of fewer grey levels than this are noise or banding. */
#define TALLY_FAINT_CONTRAST 2.0

typedef struct {
  float red, green, blue;
} TallyContrast;

typedef struct {
  int strips, rows;
  int seen_strips;             /* those that have any cell which is a number */
  int strip_width, row_height; /* in the reduced picture's pixels */
  /* Strip by strip: the mean below each row's top less the mean above it. NaN where some of that
   * is not kept, or lies outside. */
  TallyContrast *cells;
  /* The same by their roots, so that a long, soft boundary beats a short, crisp one; 0 for NaN. */
  TallyContrast *votes;
} TallyContrasts;

/* It has no strips if the picture is too small. Clear it even if this fails. */
gboolean tally_measure_contrasts(const TallyReduced *picture, TallyTeam *team, TallyContrasts *grid,
                                 GError **error);

void tally_contrasts_clear(TallyContrasts *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyContrasts, tally_contrasts_clear)

static inline double tally_contrast_product(TallyContrast a, TallyContrast b) {
  return (a.red * b.red + a.green * b.green + a.blue * b.blue) / 3;
}

/* For a grey one, in grey levels. */
static inline double tally_contrast_size(TallyContrast contrast) {
  return sqrt(tally_contrast_product(contrast, contrast));
}

/* The x of lines in the grid, whose y is the row. */
static inline double tally_strip_from_middle(const TallyContrasts *grid, int strip) {
  return strip - (grid->strips - 1) / 2.0;
}
