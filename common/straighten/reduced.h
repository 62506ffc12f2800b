/* Part of a picture, smaller and in bytes. All measuring is done on these, so its time and memory
 * do not grow with the picture, and only they leave a GPU. */
#pragma once

#include "common/straighten/view.h"

typedef struct {
  int width, height;
  /* Row by row, with square pixels. Faint or measured samples are stretched to be seen, and what is
   * transparent lies over mid-grey. */
  uint8_t *grey;
  uint8_t *rgb; /* interleaved; NULL unless it was asked for and the picture has colour */
  /* 0 where the mask leaves a pixel out or it has no data, and so no edge that touches it counts.
   * NULL if all are kept. */
  uint8_t *kept;
  TallyXY origin; /* the centre of its top left pixel, in square coordinates */
  int step;       /* from one of its pixels to the next */
} TallyReduced;

/* The least step that leaves no side of `part` longer than `longest`. */
int tally_step_for(TallyRect part, int longest);

/* Averages boxes of step × step pixels of what `part` has inside the view's own part. It has no
 * pixels if that is less than one box. Clear the result even if this fails. */
gboolean tally_reduce(const TallyPictureView *view, TallyRect part, int step, gboolean colour,
                      TallyReduced *reduced, GError **error);

void tally_reduced_clear(TallyReduced *reduced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyReduced, tally_reduced_clear)

/* One of its places in square coordinates, and the reverse. */
static inline TallyXY tally_from_reduced(const TallyReduced *reduced, TallyXY at) {
  return (TallyXY){reduced->origin.x + at.x * reduced->step,
                   reduced->origin.y + at.y * reduced->step};
}

static inline TallyXY tally_to_reduced(const TallyReduced *reduced, TallyXY at) {
  return (TallyXY){(at.x - reduced->origin.x) / reduced->step,
                   (at.y - reduced->origin.y) / reduced->step};
}
