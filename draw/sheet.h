/* Feature maps side by side, each stretched and labelled with its name and limits. */
#pragma once

#include "common/image/memory-image.h"
#include "draw/picture.h"

gboolean tally_draw_feature_sheet(const TallyRaster *features, TallyPicture *sheet, GError **error);
