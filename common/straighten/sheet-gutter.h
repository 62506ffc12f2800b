/* Finds the fold between an open book's pages, by its shadow. */
#pragma once

#include "common/straighten/sheet-picture.h"

/* Whether the outline, which starts at its top left, holds two pages. The left one is first. */
gboolean tally_split_at_gutter(const TallySheetPicture *picture, const TallyQuad *outline,
                               TallyQuad pages[2]);
