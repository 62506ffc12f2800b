/* Each answer in cuda/patterns/ loses no update. */
#include "tests/patterns/repeat.h"
#include "tests/support/gpu-test.h"
#include "tests/support/pictures.h"

static void check_matrix(int side, TestContent content) {
  const TallyImageInfo info = tally_picture_info(side, side, 1, TALLY_U8);
  g_autofree uint8_t *pixels = test_pixels_new(&info, content, side);
  uint32_t counts[32][32] = {{0}};
  for (int y = 0; y < side; y++)
    for (int x = 0; x + 1 < side; x++)
      counts[pixels[y * side + x] >> 3][pixels[y * side + x + 1] >> 3]++;
  const int blocks = side / 8,
            slots = 64; /* far fewer than the bins, so that most are turned away */
  pattern_check(
      &(Pattern){"block_histogram", blocks, 32 * 32, sizeof counts, counts, sizeof counts}, &info,
      pixels);
  pattern_check(&(Pattern){"cached_histogram", blocks, slots, slots * sizeof(uint64_t), counts,
                           sizeof counts},
                &info, pixels);
}

static void test_one_cell(const void *unused G_GNUC_UNUSED) {
  static const int sides[] = {32, 33, 257, 1024};
  for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
    check_matrix(sides[i], TEST_CONSTANT);
    check_matrix(sides[i], TEST_NOISE);
  }
}

static uint32_t *expected_mask(const TallyImageInfo *info, const uint8_t *pixels,
                               size_t spare_words) {
  const int pitch = tally_divide_up(info->width, 32);
  uint32_t *words = g_new0(uint32_t, (size_t)pitch * info->height + spare_words);
  for (int y = 0; y < info->height; y++)
    for (int x = 0; x < info->width; x++)
      words[y * pitch + x / 32] |= (uint32_t)(pixels[y * info->width + x] >= PATTERN_THRESHOLD)
                                   << x % 32;
  return words;
}

static void test_bits(const void *unused G_GNUC_UNUSED) {
  for (int width = 1; width <= 257; width++) {
    const TallyImageInfo info = tally_picture_info(width, 7, 1, TALLY_U8);
    g_autofree uint8_t *pixels = test_pixels_new(&info, TEST_EXTREMES, width);
    g_autofree uint32_t *mask = expected_mask(&info, pixels, 0);
    pattern_check(&(Pattern){"packed_bits", info.height, 0, 0, mask,
                             sizeof *mask * tally_divide_up(width, 32) * info.height},
                  &info, pixels);
  }
}

static void test_rows(const void *unused G_GNUC_UNUSED) {
  /* The emulator would take minutes over the whole matrix. */
  const TallyImageInfo info =
      tally_picture_info(5000, test_is_emulated() ? 300 : 9000, 1, TALLY_U8);
  g_autofree uint8_t *pixels = test_pixels_new(&info, TEST_PHOTO, 1);
  g_autofree uint32_t *expected =
      expected_mask(&info, pixels, (size_t)(info.width + 3) * info.height);
  uint32_t *counts = expected + (size_t)tally_divide_up(info.width, 32) * info.height,
           *starts = counts + info.height, *hits = starts + info.height + 1;
  for (int y = 0; y < info.height; y++) {
    for (int x = 0; x < info.width; x++)
      if (pixels[y * info.width + x] >= PATTERN_THRESHOLD)
        hits[starts[y] + counts[y]++] = y << 16 | x;
    starts[y + 1] = starts[y] + counts[y];
  }
  g_assert_cmpuint(starts[info.height], >, info.height);
  const size_t size = sizeof *hits * (hits + starts[info.height] - expected);
  pattern_check(&(Pattern){"threshold_rows place_rows list_hits", 500, 0, PATTERN_THREADS / 8,
                           expected, size},
                &info, pixels);
}

static void test_sums(const void *unused G_GNUC_UNUSED) {
  const TallyImageInfo info = tally_raster_info(320, 240, PATTERN_SUMS, TALLY_U8);
  g_autofree char *ones = g_strnfill(320 * 240 * PATTERN_SUMS, 1);
  uint32_t sums[PATTERN_SUMS];
  for (int i = 0; i < PATTERN_SUMS; i++)
    sums[i] = 76800;
  pattern_check(
      &(Pattern){"many_sums", 37, 0, sizeof sums * PATTERN_THREADS / 32, sums, sizeof sums}, &info,
      ones);
}

static void test_neighbourhoods(const void *unused G_GNUC_UNUSED) {
  enum { SIDE = 400, AREA = SIDE * SIDE, PATCH_WORDS = 18 * 18 * 3 };
  const TallyImageInfo info = tally_picture_info(SIDE, SIDE, 1, TALLY_U8);
  for (int spacing = 1; spacing <= 13; spacing += 12) {
    g_autofree uint8_t *pixels = g_malloc0(AREA);
    g_autofree uint64_t *sums = g_new0(uint64_t, AREA);
    for (int at = 0; at < AREA; at += spacing) {
      pixels[at] = 1;
      for (int y = MAX(at / SIDE - 1, 0); y <= MIN(at / SIDE + 1, SIDE - 1); y++)
        for (int x = MAX(at % SIDE - 1, 0); x <= MIN(at % SIDE + 1, SIDE - 1); x++)
          sums[y * SIDE + x]++;
    }
    g_assert_true(spacing > 1 || (sums[0] == 4 && sums[1] == 6 && sums[SIDE + 1] == 9));
    pattern_check(
        &(Pattern){"neighbourhoods", AREA / PATTERN_THREADS, 0, 0, sums, sizeof *sums * AREA},
        &info, pixels);
    pattern_check(&(Pattern){"crowded_neighbourhoods", AREA / PATTERN_THREADS, PATCH_WORDS,
                             sizeof(uint32_t) * PATCH_WORDS, sums, sizeof *sums * AREA},
                  &info, pixels);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  test_add_gpu("many-threads-increment-one-cell", NULL, test_one_cell);
  test_add_gpu("threads-add-into-neighbourhoods", NULL, test_neighbourhoods);
  test_add_gpu("threshold-and-count-rows", NULL, test_rows);
  test_add_gpu("threads-share-a-byte", NULL, test_bits);
  test_add_gpu("many-sums-in-one-kernel", NULL, test_sums);
  return g_test_run();
}
