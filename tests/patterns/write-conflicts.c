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

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  test_add_gpu("many-threads-increment-one-cell", NULL, test_one_cell);
  return g_test_run();
}
