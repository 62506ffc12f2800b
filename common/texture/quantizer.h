/* Builds the tables that turn keys into levels, and applies them on the CPU. */
#pragma once

#include "common/engine/stage.h"
#include "common/texture/levels.h"

/* The value that a key stands for. */
double tally_key_value(const TallyChannel *channel, uint64_t key);

/* Fills the thresholds for level = floor(levels·(v − low)/(high − low)), or the same on logarithms.
 */
void tally_range_thresholds(const TallyChannel *channel, int levels, double low, double high,
                            gboolean logarithmic, uint64_t *thresholds);

/* Copies the first `levels` thresholds. Clear the quantizer even if this fails. */
gboolean tally_quantizer_init(TallyQuantizer *quantizer, const TallyChannel *channel, int levels,
                              const uint64_t *thresholds, GError **error);
void tally_quantizer_clear(TallyQuantizer *quantizer);

/* The family's stages take the image first and the mask second. */
TallyPixels tally_tile_pixels(const TallyTile *tile);

/* The levels of `rect`, row by row. It may reach beyond the pixels. */
void tally_quantize(const TallyQuantizer *quantizer, const TallyPixels *from, TallyRect rect,
                    uint16_t *levels);
