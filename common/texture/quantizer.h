/* Builds the tables that turn keys into levels, and applies them on the CPU. */
#pragma once

#include "common/engine/stage.h"
#include "common/texture/levels.h"

#define TALLY_NO_KEY UINT64_MAX

/* The value that a key stands for. */
double tally_key_value(const TallyChannel *channel, uint64_t key);

/* level = floor(levels·(v − low)/(high − low)), or the same on logarithms, or with a bin width
 * floor((v − low)/width). */
typedef struct {
  int levels;
  double low, high;
  gboolean logarithmic;
  double bin_width; /* or 0 */
} TallySpacing;

int tally_spacing_level(const TallySpacing *spacing, const TallyChannel *channel, uint64_t key);

/* The lowest key of each level. */
void tally_spacing_thresholds(const TallySpacing *spacing, const TallyChannel *channel,
                              uint64_t *thresholds);

/* Copies the first `levels` thresholds. Clear the quantizer even if this fails. */
gboolean tally_quantizer_init(TallyQuantizer *quantizer, const TallyChannel *channel, int levels,
                              const uint64_t *thresholds, GError **error);
void tally_quantizer_clear(TallyQuantizer *quantizer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyQuantizer, tally_quantizer_clear)

void tally_quantize_keys(const TallyQuantizer *quantizer, const uint64_t *keys, size_t count,
                         uint8_t *levels);

/* The family's stages take the image first and the mask second. */
TallyPixels tally_tile_pixels(const TallyTile *tile);

/* The levels of `rect`, row by row. It may reach beyond the pixels. */
void tally_quantize(const TallyQuantizer *quantizer, const TallyPixels *from, TallyRect rect,
                    uint16_t *levels);
