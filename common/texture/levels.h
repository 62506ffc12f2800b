/* From a pixel to its grey level, for the CPU and the GPU.
 *
 * A sample becomes a key, an integer that sorts as its value does. The host turns the range and the
 * quantising rule into key thresholds, so no backend rounds anything. */
#pragma once

#include "common/image/nodata.h"
#include "common/image/srgb.h"

enum {
  TALLY_MAX_LEVELS = 256,
  TALLY_NO_LEVEL = 256,     /* a bit that no level has */
  TALLY_NO_REGION = 0xFFFF, /* for a pixel whose label is not being measured */
};

typedef struct {
  TallySampleType type;
  int bands;
  int red, green, blue; /* luma's bands, or one band three times */
  int alpha;            /* if it masks pixels */
  int divisor;          /* the alpha that premultiplied floats are divided by, or TALLY_NO_BAND */
  bool positive_only;
  TallyNodata nodata;
  int64_t integer_nodata; /* beyond every sample for none */
} TallyChannel;

typedef struct {
  TallyChannel channel;
  int levels;
  const uint16_t *by_key;     /* the level of every key, for samples of up to 16 bits; else NULL */
  const uint64_t *thresholds; /* TALLY_MAX_LEVELS lowest keys, one for each level */
  const double *bounds; /* for floats, on the host: each level's lowest value, then infinity */
} TallyQuantizer;

/* A tile's pixels and their mask. */
typedef struct {
  TallyRect rect;
  const void *pixels;
  const uint8_t *mask; /* or NULL */
} TallyPixels;

TALLY_INLINE bool tally_channel_is_luma(const TallyChannel *channel) {
  return channel->red != channel->green;
}

TALLY_INLINE uint64_t tally_key_of_double(double value) {
  uint64_t bits;
  value += 0.0; /* −0 is 0 */
  memcpy(&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

TALLY_INLINE bool tally_integer_key(const TallyChannel *channel, TallySampleType type,
                                    const void *pixels, size_t first, uint64_t *key) {
  int64_t value = tally_load_integer(pixels, type, first + channel->red);
  bool missing = value == channel->integer_nodata;
  if (tally_channel_is_luma(channel)) {
    const int64_t green = tally_load_integer(pixels, type, first + channel->green);
    const int64_t blue = tally_load_integer(pixels, type, first + channel->blue);
    missing = missing || green == channel->integer_nodata || blue == channel->integer_nodata;
    value =
        (TALLY_LUMA_RED * value + TALLY_LUMA_GREEN * green + TALLY_LUMA_BLUE * blue + 32768) >> 16;
  }
  *key = (uint64_t)(value - tally_type_lowest(type));
  return !missing && !(channel->positive_only && value <= 0) &&
         (channel->alpha == TALLY_NO_BAND ||
          tally_load_integer(pixels, type, first + channel->alpha) > 0);
}

TALLY_INLINE bool tally_float_key(const TallyChannel *channel, TallySampleType type,
                                  const void *pixels, size_t first, uint64_t *key) {
  double value = tally_load_sample(pixels, type, first + channel->red);
  bool missing = tally_is_nodata(channel->nodata, value);
  if (tally_channel_is_luma(channel)) {
    const double green = tally_load_sample(pixels, type, first + channel->green);
    const double blue = tally_load_sample(pixels, type, first + channel->blue);
    missing = missing || tally_is_nodata(channel->nodata, green) ||
              tally_is_nodata(channel->nodata, blue);
    value = tally_luma_of(value, green, blue);
  }
  if (channel->divisor != TALLY_NO_BAND) {
    const float alpha = (float)tally_load_sample(pixels, type, first + channel->divisor);
    value = alpha > 0 ? (float)value / alpha : value;
  }
  *key = tally_key_of_double(value);
  const bool finite = value >= -1.7976931348623157e308 && value <= 1.7976931348623157e308;
  return finite && !missing && !(channel->positive_only && value <= 0) &&
         (channel->alpha == TALLY_NO_BAND ||
          tally_load_sample(pixels, type, first + channel->alpha) > 0);
}

/* False for an invalid pixel. `type` is the channel's; a loop passes a constant to be specialised.
 */
TALLY_INLINE bool tally_pixel_key(const TallyChannel *channel, TallySampleType type,
                                  const TallyPixels *from, size_t index, uint64_t *key) {
  const size_t first = index * (size_t)channel->bands;
  const bool valid = tally_type_is_float(type)
                         ? tally_float_key(channel, type, from->pixels, first, key)
                         : tally_integer_key(channel, type, from->pixels, first, key);
  return valid && (!from->mask || from->mask[index]);
}

TALLY_INLINE int tally_search_level(const uint64_t *thresholds, uint64_t key) {
  int level = 0;
  for (int stride = TALLY_MAX_LEVELS / 2; stride > 0; stride /= 2)
    level += thresholds[level + stride] <= key ? stride : 0;
  return level;
}

TALLY_INLINE int tally_pixel_level(const TallyQuantizer *quantizer, TallySampleType type,
                                   const TallyPixels *from, size_t index) {
  uint64_t key;
  if (!tally_pixel_key(&quantizer->channel, type, from, index, &key))
    return TALLY_NO_LEVEL;
  return tally_type_size(type) <= 2 ? quantizer->by_key[key]
                                    : tally_search_level(quantizer->thresholds, key);
}

/* Where slices lie one below another: whether the row `dy` from row `y` is in the same one. */
TALLY_INLINE bool tally_stays_in_slice(int y, int dy, int slice_rows) {
  const int row = y % slice_rows + dy;
  return row >= 0 && row < slice_rows;
}

/* Pixels beyond the image have no level, which is how windows are clipped. */
TALLY_INLINE int tally_level_at(const TallyQuantizer *quantizer, const TallyPixels *from, int x,
                                int y) {
  if (!tally_rect_contains(from->rect, x, y))
    return TALLY_NO_LEVEL;
  return tally_pixel_level(quantizer, quantizer->channel.type, from,
                           tally_rect_index(from->rect, x, y));
}
