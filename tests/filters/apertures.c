/* A lens traces only a quarter of each circle, in vectors. Splat's disc measures every pixel in
 * another way, and the two must give the same weights. */
#include "common/stamps/apertures.h"
#include "common/engine/cpu.h"
#include "common/stamps/params.h"

enum { BLURS_PER_PIXEL = 16, FINEST_BLURS = 512, QUICK_STRIDE = 7 };

static void check_row(const TallyStamping *plan, const TallyKernel *disc, int dy, int steps,
                      gint64 *total) {
  const int32_t *rows = plan->row_starts + plan->stamps->rows + disc->reach;
  int tap = rows[dy], weight = 0;
  for (int dx = -disc->reach; dx <= disc->reach + 1; dx++) {
    if (tap < rows[dy + 1] && plan->taps[tap].dx == dx) {
      g_assert_cmpint(plan->taps[tap].dy, ==, dy);
      weight += plan->taps[tap++].weight;
    }
    const float share = dx <= disc->reach ? *tally_kernel_at(disc, dx, dy) : 0;
    g_assert_cmpint(weight, ==, (int)(share * (float)steps));
    *total += weight;
  }
  g_assert_cmpint(tap, ==, rows[dy + 1]);
}

static void check_circle(TallyAperture circle, const TallyKernel *disc) {
  const TallyCoding coding = tally_plain_coding(TALLY_U8, 1, false, false);
  TallyStampTable table;
  tally_stamp_table_init(&table, &coding, TRUE);
  g_assert_true(tally_add_apertures(&table, &circle, 1, 1, NULL));
  const float scale = ((const TallyStamp *)table.stamps.items)->scale;
  g_assert_true(tally_finish_stamps(&table, 1, NULL));
  g_assert_true(tally_ready_taps_for_cpu(&table, NULL));
  g_assert_cmpint(table.stamping.reach, ==, disc->reach);
  gint64 total = 0;
  for (int dy = -disc->reach; dy <= disc->reach; dy++)
    check_row(&table.stamping, disc, dy, disc->reach < 8 ? 256 : 16, &total);
  g_assert_cmpfloat(scale, ==, (float)(1 / (double)total));
  tally_stamp_table_clear(&table);
}

/* With -m thorough, every radius that a lens can use. */
static void test_circles(void) {
  for (int blur = 1, spacing = 1; blur <= TALLY_MAX_REACH * BLURS_PER_PIXEL; blur += spacing) {
    if (blur == FINEST_BLURS * spacing)
      spacing *= 2;
    if (spacing > 1 && blur % QUICK_STRIDE != 0 && !g_test_thorough())
      continue;
    const TallyAperture circle = {.radius = (double)blur / BLURS_PER_PIXEL};
    g_auto(TallyKernel) disc = {0};
    g_assert_true(tally_aperture_kernel(&disc, circle, NULL));
    for (TallyInstructionSet set = TALLY_BASELINE; set <= tally_best_instruction_set(); set++) {
      g_setenv("TALLY_SIMD", tally_instruction_set_names[set], TRUE);
      check_circle(circle, &disc);
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/apertures/circles", test_circles);
  return g_test_run();
}
