#include "tests/support/pictures.h"

#include "common/base/parallel.h"

#include <math.h>

const char *const test_content_names[] = {"photo",    "constant", "noise",
                                          "extremes", "holes",    "patches"};

static double hash(guint32 seed, int x, int y) {
  guint32 bits = seed * 0x9E3779B1U ^ (guint32)x * 0x85EBCA77U ^ (guint32)y * 0xC2B2AE3DU;
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return (bits ^ bits >> 16) * 0x1p-32;
}

static double smooth_noise(guint32 seed, int x, int y, int scale_bits) {
  const int left = x >> scale_bits, top = y >> scale_bits, size = 1 << scale_bits;
  const double across = (double)(x & (size - 1)) / size, down = (double)(y & (size - 1)) / size;
  return (hash(seed, left, top) * (1 - across) + hash(seed, left + 1, top) * across) * (1 - down) +
         (hash(seed, left, top + 1) * (1 - across) + hash(seed, left + 1, top + 1) * across) * down;
}

static double photo(guint32 seed, int x, int y) {
  const double shapes = smooth_noise(seed, x, y, 6), detail = smooth_noise(seed + 1, x, y, 2);
  return 0.45 * shapes + (shapes > 0.5 ? 0.05 + 0.4 * detail : 0.15 * detail) +
         0.06 * hash(seed + 2, x, y);
}

static double share_at(TestContent content, gboolean real, guint32 seed, int x, int y) {
  const double chance = hash(seed + 3, x, y);
  if (content == TEST_CONSTANT)
    return 0.99;
  if (content == TEST_NOISE)
    return chance;
  if (content == TEST_EXTREMES)
    return chance < 0.3 ? 0 : 1;
  if (content == TEST_HOLES && chance < 0.2)
    return !real || chance < 0.05 ? 0 : chance < 0.1 ? NAN : chance < 0.12 ? INFINITY : -chance;
  return photo(seed, x, y);
}

static void store(void *samples, TallySampleType type, size_t index, double value) {
  const size_t size = tally_type_size(type);
  if (type == TALLY_F32)
    ((float *)samples)[index] = (float)value;
  else if (type == TALLY_F64)
    ((double *)samples)[index] = value;
  else if (size == 1)
    ((uint8_t *)samples)[index] = (uint8_t)(int64_t)value;
  else if (size == 2)
    ((uint16_t *)samples)[index] = (uint16_t)(int64_t)value;
  else
    ((uint32_t *)samples)[index] = (uint32_t)(int64_t)value;
}

typedef struct {
  const TallyImageInfo *info;
  TestContent content;
  guint32 seed;
  void *samples;
} Painting;

static void paint_row(void *context, int y, TallyWorker *worker G_GNUC_UNUSED) {
  const Painting *painting = context;
  const TallyImageInfo *info = painting->info;
  const gboolean real = tally_type_is_float(info->type);
  const double span = real ? 1 : ldexp(1, 8 * (int)tally_type_size(info->type)) - 1;
  size_t index = (size_t)y * info->width * info->bands;
  for (int x = 0; x < info->width; x++)
    for (int band = 0; band < info->bands; band++)
      store(painting->samples, info->type, index++,
            painting->content == TEST_PATCHES
                ? floor(5 * hash(painting->seed, x / 7, y / 5))
                : (double)tally_type_lowest(info->type) +
                      span * share_at(painting->content, real, painting->seed + 16 * band, x, y));
}

void *test_pixels_new(const TallyImageInfo *info, TestContent content, guint32 seed) {
  Painting painting = {
      info, content, seed,
      g_malloc_n(tally_rect_area(tally_image_bounds(info)), tally_pixel_size(info))};
  g_auto(TallyTeam) team;
  tally_team_init(&team, tally_processor_count(), NULL);
  tally_parallel_for(&team, info->height, paint_row, &painting);
  return painting.samples;
}

TallySource *test_picture_new(const TallyImageInfo *info, TestContent content, guint32 seed) {
  return tally_memory_source_new(info, test_pixels_new(info, content, seed), g_free);
}
