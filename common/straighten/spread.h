/* The two pages of an open book. */
#pragma once

#include "common/straighten/view.h"

/* Sets `count` to 2 if the view shows two pages, and fills `pages` with parts of it that meet at
 * the gutter, in reading order. Else it sets `count` to 0. */
gboolean tally_split_spread(const TallyPictureView *view, TallyRect pages[2], int *count,
                            GError **error);
