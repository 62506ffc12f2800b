#include "common/texture/quantizer.h"

#include "common/base/memory.h"

#include <float.h>
#include <math.h>

#define NO_KEY UINT64_MAX

double tally_key_value(const TallyChannel *channel, uint64_t key) {
  if (!tally_type_is_float(channel->type))
    return (double)((int64_t)key + tally_type_lowest(channel->type));
  const uint64_t bits = key >> 63 ? key ^ UINT64_C(1) << 63 : ~key;
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

typedef struct {
  int levels;
  double low, high;
  gboolean logarithmic;
} Rule;

static double level_of(const Rule *rule, double value) {
  if (value <= rule->low || rule->high <= rule->low)
    return 0;
  if (value >= rule->high)
    return rule->levels;
  if (rule->logarithmic) {
    /* The nudge keeps exact powers, such as 10 in 1…100, on their boundary. */
    const long double share =
        logl((long double)value / rule->low) / logl((long double)rule->high / rule->low);
    return (double)floorl(rule->levels * share + 1e-15L);
  }
  const double scale = isfinite(rule->levels * (rule->high - rule->low)) ? 1 : 0x1p-10;
  return floor(rule->levels * (value * scale - rule->low * scale) /
               (rule->high * scale - rule->low * scale));
}

static uint64_t lowest_key_at(const TallyChannel *channel, const Rule *rule, int level) {
  const gboolean real = tally_type_is_float(channel->type);
  uint64_t low = real ? tally_key_of_double(-DBL_MAX) : 0;
  uint64_t high =
      real ? tally_key_of_double(DBL_MAX) : (UINT64_C(1) << 8 * tally_type_size(channel->type)) - 1;
  if (level_of(rule, tally_key_value(channel, high)) < level)
    return NO_KEY;
  while (low < high) {
    const uint64_t middle = low + (high - low) / 2;
    if (level_of(rule, tally_key_value(channel, middle)) >= level)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

void tally_range_thresholds(const TallyChannel *channel, int levels, double low, double high,
                            gboolean logarithmic, uint64_t *thresholds) {
  const Rule rule = {levels, low, high, logarithmic};
  thresholds[0] = 0;
  for (int level = 1; level < levels; level++)
    thresholds[level] = low < high ? lowest_key_at(channel, &rule, level) : NO_KEY;
}

gboolean tally_quantizer_init(TallyQuantizer *quantizer, const TallyChannel *channel, int levels,
                              const uint64_t *thresholds, GError **error) {
  uint64_t *padded = g_new(uint64_t, TALLY_MAX_LEVELS);
  for (int level = 0; level < TALLY_MAX_LEVELS; level++)
    padded[level] = level < levels ? thresholds[level] : NO_KEY;
  const size_t sample = tally_type_size(channel->type);
  const size_t keys = sample <= 2 ? (size_t)1 << 8 * sample : 0;
  uint16_t *by_key = keys ? tally_allocate(keys, sizeof *by_key, error) : NULL;
  for (size_t key = 0, level = 0; by_key && key < keys; key++) {
    while (level + 1 < TALLY_MAX_LEVELS && padded[level + 1] <= key)
      level++;
    by_key[key] = (uint16_t)level;
  }
  *quantizer = (TallyQuantizer){*channel, levels, by_key, padded};
  return by_key || keys == 0;
}

void tally_quantizer_clear(TallyQuantizer *quantizer) {
  g_free((void *)quantizer->by_key);
  g_free((void *)quantizer->thresholds);
  *quantizer = (TallyQuantizer){0};
}

TallyPixels tally_tile_pixels(const TallyTile *tile) {
  return (TallyPixels){tile->pixels, tile->inputs[0], tile->inputs[1]};
}

TALLY_INLINE void quantize_run(const TallyQuantizer *quantizer, TallySampleType type,
                               const TallyPixels *from, size_t first, int count,
                               uint16_t *restrict levels) {
  for (int i = 0; i < count; i++)
    levels[i] = (uint16_t)tally_pixel_level(quantizer, type, from, first + i);
}

static void look_up_bytes(const uint16_t *by_key, const uint8_t *bytes, int count,
                          uint16_t *restrict levels) {
  TALLY_UNROLL_SOME
  for (int i = 0; i < count; i++)
    levels[i] = by_key[bytes[i]];
}

static void quantize_row(const TallyQuantizer *quantizer, const TallyPixels *from, size_t first,
                         int count, uint16_t *levels) {
  const TallySampleType type = quantizer->channel.type;
  const TallyChannel *channel = &quantizer->channel;
  if (type == TALLY_U8 && channel->bands == 1 && !from->mask && !channel->positive_only &&
      channel->integer_nodata == INT64_MAX)
    look_up_bytes(quantizer->by_key, (const uint8_t *)from->pixels + first, count, levels);
  else if (type == TALLY_U8)
    quantize_run(quantizer, TALLY_U8, from, first, count, levels);
  else if (type == TALLY_U16)
    quantize_run(quantizer, TALLY_U16, from, first, count, levels);
  else
    quantize_run(quantizer, type, from, first, count, levels);
}

void tally_quantize(const TallyQuantizer *quantizer, const TallyPixels *from, TallyRect rect,
                    uint16_t *levels) {
  const TallyRect inside = tally_rect_intersect(rect, from->rect);
  if (tally_rect_area(inside) < tally_rect_area(rect))
    for (size_t i = 0; i < tally_rect_area(rect); i++)
      levels[i] = TALLY_NO_LEVEL;
  for (int y = inside.y; inside.width > 0 && y < inside.y + inside.height; y++)
    quantize_row(quantizer, from, tally_rect_index(from->rect, inside.x, y), inside.width,
                 levels + tally_rect_index(rect, inside.x, y));
}
