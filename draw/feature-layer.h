/* One feature map as a grey picture, transparent where it has no value. */
#pragma once

#include "common/image/memory-image.h"
#include "draw/picture.h"
#include "draw/stretch.h"

typedef struct {
  TallySampleType type; /* TALLY_U8 or TALLY_F32 */
  gboolean raw;         /* the values themselves, in float */
  TallyStretch stretch;
} TallyFeatureLook;

/* Borrows the maps. With `input`, the picture has that image's size and each pixel shows the
 * nearest cell; without it, a pixel is a cell. */
TallySource *tally_feature_layer_new(const TallyRaster *maps, int band, TallyFeatureLook look,
                                     const TallyImageInfo *input);

/* Draws the map stretched, where its cells lie among the input's pixels. */
void tally_draw_feature(cairo_t *cr, const TallyRaster *maps, int band);
