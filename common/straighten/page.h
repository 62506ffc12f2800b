/* How far a page is tilted, by its rows of text, its rules or its staves. */
#pragma once

#include "common/straighten/reduced.h"

enum { TALLY_MOST_SHOWN_ROWS = 12 };

typedef struct {
  TallyTilt tilt;
  gboolean is_print; /* it is ink on paper, and no view of things */
  int shown_count;
  TallyXY shown[TALLY_MOST_SHOWN_ROWS][2]; /* the ends of a few rows, in square coordinates */
} TallyPage;

/* The view, just large enough for small text to show its rows. Clear it even if this fails. */
gboolean tally_reduce_page(const TallyPictureView *view, TallyReduced *picture, GError **error);

/* The confidence is 0 for a tilt beyond the limit. */
gboolean tally_measure_page(const TallyPictureView *view, const TallyReduced *picture,
                            TallyPage *page, GError **error);
