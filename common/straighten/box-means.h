/* The mean of a box of pixels, in bytes. Shared by the CPU and the GPU. */
#pragma once

#include "common/edges/levelling.h"

/* The plan of the `boxes` stage. A box's result is its colours, and then whether it is kept. */
typedef struct {
  TallyLumaReader reader;
  TallySampleRange range;
  bool premultiplied, linear, has_kept;
  int colours;
  int x, y, width, height; /* of the first box */
  int across, down;        /* how many there are */
} TallyBoxes;

typedef struct {
  TallyBoxes boxes;
  TallyRect cells, pixels;
  const void *samples;
  const uint8_t *mask; /* or NULL */
  uint8_t *result;
} TallyBoxTile;

TALLY_INLINE int tally_box_size(const TallyBoxes *boxes) {
  return boxes->colours + boxes->has_kept;
}

TALLY_INLINE uint32_t tally_box_opacity(const TallyBoxes *boxes, TallySampleType type,
                                        const void *samples, size_t index) {
  const TallyLumaReader *reader = &boxes->reader;
  if (reader->alpha == TALLY_NO_BAND)
    return TALLY_WHITE;
  return boxes->range.stretched
             ? tally_levelled_opacity(reader, &boxes->range, samples, index)
             : tally_sample16(samples, type, index * reader->bands + reader->alpha);
}

/* From 0 to TALLY_WHITE, over mid-grey, on which both dark and light ink show. */
TALLY_INLINE uint32_t tally_shown_colour(const TallyBoxes *boxes, TallySampleType type,
                                         const void *samples, size_t index, int colour,
                                         uint32_t opacity) {
  const TallyLumaReader *reader = &boxes->reader;
  const TallySampleRange *range = &boxes->range;
  const uint32_t value =
      range->stretched
          ? tally_share_in_16_bits(tally_levelled_colour(reader, range, samples, index, colour))
          : tally_sample16(samples, type, index * reader->bands + reader->colours[colour]);
  if (opacity == TALLY_WHITE)
    return value;
  const uint32_t ground = TALLY_WHITE / 2 * (TALLY_WHITE - opacity);
  return boxes->premultiplied
             ? (uint32_t)tally_min((int)(value + ground / TALLY_WHITE), TALLY_WHITE)
             : (value * opacity + ground) / TALLY_WHITE;
}

TALLY_INLINE uint8_t tally_mean_byte(const TallyBoxes *boxes, uint64_t sum, uint64_t count) {
  const uint64_t per_byte = count * (TALLY_WHITE / UINT8_MAX);
  if (count == 0)
    return UINT8_MAX / 2;
  /* Linear light would leave the shadows' edges a few levels. */
  if (boxes->linear)
    return (uint8_t)tally_round_positive(sqrtf((float)sum / (float)per_byte * UINT8_MAX));
  return (uint8_t)((sum + per_byte / 2) / per_byte);
}

TALLY_INLINE void tally_average_box(const TallyBoxTile *tile, TallySampleType type, int column,
                                    int row) {
  const TallyBoxes *boxes = &tile->boxes;
  uint64_t sums[3] = {0, 0, 0}, with_data = 0, in_mask = 0;
  for (int y = 0; y < boxes->height; y++) {
    const size_t first = tally_rect_index(tile->pixels, boxes->x + column * boxes->width,
                                          boxes->y + row * boxes->height + y);
    for (size_t at = first; at < first + boxes->width; at++) {
      if (boxes->range.has_gaps && !tally_has_data(&boxes->reader, tile->samples, at))
        continue;
      const uint32_t opacity = tally_box_opacity(boxes, type, tile->samples, at);
      TALLY_UNROLL
      for (int colour = 0; colour < 3; colour++)
        if (colour < boxes->colours)
          sums[colour] += tally_shown_colour(boxes, type, tile->samples, at, colour, opacity);
      with_data++;
      in_mask += !tile->mask || tile->mask[at];
    }
  }
  uint8_t *out = tile->result + tally_rect_index(tile->cells, column, row) * tally_box_size(boxes);
  TALLY_UNROLL
  for (int colour = 0; colour < 3; colour++)
    if (colour < boxes->colours)
      out[colour] = tally_mean_byte(boxes, sums[colour], with_data);
  const uint64_t area = (uint64_t)boxes->width * boxes->height;
  if (boxes->has_kept)
    out[boxes->colours] = 2 * with_data > area && 2 * in_mask >= with_data ? UINT8_MAX : 0;
}
