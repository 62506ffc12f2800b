/* Every registered filter, on every backend and strategy, gives the reference's bytes.
 *
 * Options are drawn from each parameter's examples. `-m thorough` draws more cases, and adds images
 * too large for the reference, which are compared with the plainest threaded path. Fixed cases
 * also give the checked-in digests, on the reference too. `--verbose` prints the drawn cases'
 * digests, to compare with another system's. */
#include "common/engine/cpu.h"
#include "common/filters.h"
#include "common/options/shared-params.h"
#include "cuda/backend.h"
#include "tests/golden/golden.h"
#include "tests/golden/inputs.h"
#include "tests/support/gpu-test.h"
#include "tests/support/on-gpu.h"
#include "tests/support/pictures.h"
#include "tests/support/tones.h"

#include <stdlib.h>

enum { QUICK_CASES = 120, QUICK_ARRAY_CASES = 40, THOROUGH_CASES = 400, LARGE_CASES = 24 };

static TallyEngine *engine;

typedef struct {
  const TallyFilter *filter;
  guint32 seed;
  TallyImageInfo info;
  TallySource *source;
  GString *options;
  GString *title;
  TestOutcome expected;
  const TestGolden *golden; /* if not NULL, its digests are expected instead */
} Case;

typedef struct {
  const char *device;
  int threads;
  TallyOverrides overrides;
  const char *variable, *value; /* the environment that forces a strategy */
  enum { ON_HOST, PACKED_ON_GPU, STRIDED_ON_GPU } arrays;
} Variant;

static int draw(GRand *random, int lowest, int highest) {
  return g_rand_int_range(random, lowest, highest + 1);
}

static TallyImageInfo draw_image(GRand *random, const TallyFilter *filter, gboolean large) {
  static const TallySampleType picture_types[] = {TALLY_U8, TALLY_U16, TALLY_F32};
  const int shape = draw(random, 0, 9);
  /* Long thin images cross the borders of blocks and strips at little cost. */
  const int width = large        ? draw(random, 300, 1500)
                    : shape == 0 ? draw(random, 250, 600)
                                 : draw(random, 1, shape < 3 ? 4 : 48);
  const int height = large        ? draw(random, 300, 900)
                     : shape == 1 ? draw(random, 130, 400)
                                  : draw(random, 1, shape < 3 ? 4 : 40);
  const TallySampleType type = g_rand_boolean(random) ? TALLY_U8
                               : filter->flags & TALLY_FILTER_RASTERS
                                   ? (TallySampleType)draw(random, 0, TALLY_SAMPLE_TYPES - 1)
                                   : picture_types[draw(random, 0, 2)];
  return tally_picture_info(width, height, g_rand_boolean(random) ? 1 : draw(random, 1, 4), type);
}

/* Some pictures of light get a tone curve of their own, and some are premultiplied. */
static TallyImageInfo draw_encoding(TallyImageInfo info, guint32 seed) {
  /* Apart from the case's own draws, which a picture's maps do not share. */
  g_autoptr(GRand) random = g_rand_new_with_seed(~seed);
  if (draw(random, 0, 4) == 0) {
    info = tally_picture_info(info.width, info.height, 2 * draw(random, 1, 2), TALLY_F32);
    info.premultiplied = TRUE;
  }
  if (draw(random, 0, 2) == 0) {
    info.linear = FALSE;
    info.tone =
        test_tone(info.bands > 2 && draw(random, 0, 2) ? TEST_MIXED_TONE : TEST_SQUARE_TONE);
  }
  return info;
}

static void draw_options(GRand *random, Case *test) {
  for (const TallyParam *const *param = test->filter->params; *param; param++) {
    if ((*param)->type == TALLY_PARAM_MAP && draw(random, 0, 2) == 0)
      g_string_append_printf(test->options, " %s=drawn", (*param)->name);
    if (!(*param)->examples || ((*param)->flags & TALLY_PARAM_GIMP_ONLY) || draw(random, 0, 2) == 0)
      continue;
    g_auto(GStrv) examples = g_strsplit((*param)->examples, "|", -1);
    g_string_append_printf(test->options, " %s='%s'", (*param)->name,
                           examples[draw(random, 0, (int)g_strv_length(examples) - 1)]);
  }
  if ((test->filter->flags & TALLY_FILTER_WINDOWED) && draw(random, 0, 4) == 0) {
    const int x = draw(random, 0, test->info.width / 2), y = draw(random, 0, test->info.height / 2);
    g_string_append_printf(test->options, " region=%d,%d,%d,%d", x, y, test->info.width / 2 + 1,
                           test->info.height / 2 + 1);
  }
}

static TallySource *draw_painter_map(const TallyParam *param, TallyImageInfo map, guint32 seed) {
  const gboolean whole_numbers =
      g_str_equal(param->name, "flow") || g_str_equal(param->name, "subject") || seed % 3 == 0;
  if (g_str_equal(param->name, "kernel"))
    map = tally_picture_info(1 + (int)(seed % 9), 1 + (int)(seed % 4), 1 + (int)(seed % 5 % 4),
                             map.type);
  else if (g_str_equal(param->name, "flow") || g_str_equal(param->name, "hidden"))
    map = tally_picture_info(map.width, map.height, 3, map.type);
  else if (seed % 5 == 0)
    map = tally_picture_info(2 * map.width, 2 * map.height, 1, TALLY_F32);
  if (g_str_equal(param->name, "kernel") || g_str_equal(param->name, "hidden"))
    map = draw_encoding(map, seed);
  return test_picture_new(&map, whole_numbers ? TEST_PATCHES : TEST_HOLES, seed);
}

/* The smallest map of the same shape, which is refined by the means of its pixels. */
static TallyImageInfo coarsest(TallyImageInfo map) {
  int factor = MIN(map.width, map.height);
  while (map.width % factor != 0 || map.height % factor != 0)
    factor--;
  return tally_picture_info(map.width / factor, map.height / factor, 1, map.type);
}

static TallySource *draw_map(void *context, const TallyParam *param, const char *name G_GNUC_UNUSED,
                             GError **error G_GNUC_UNUSED) {
  const Case *test = context;
  const guint32 seed = test->seed + g_str_hash(param->name);
  const TallyImageInfo map =
      tally_picture_info(test->info.width, test->info.height, 1, seed % 2 ? TALLY_U8 : TALLY_U16);
  if (g_str_equal(param->name, "strokes")) {
    const TallyImageInfo paint = tally_picture_info(map.width, map.height, 2, map.type);
    return test_picture_new(&paint, TEST_PATCHES, seed);
  }
  if (g_str_equal(param->name, "depth") && seed % 7 < 3) {
    const TallyImageInfo small = coarsest(map);
    return test_picture_new(&small, TEST_NOISE, seed);
  }
  if (test->filter->flags & TALLY_FILTER_PAINTS)
    return draw_painter_map(param, map, seed);
  return test_picture_new(&map, TEST_PATCHES, seed);
}

/* NULL unsets it. On Linux, GLib's functions would print a warning about threads each time. */
static void set_variable(const char *name, const char *value) {
#ifdef G_OS_WIN32
  value ? (void)g_setenv(name, value, TRUE) : g_unsetenv(name);
#else
  value ? setenv(name, value, TRUE) : unsetenv(name);
#endif
}

static void run_variant(const Case *test, const Variant *variant, TestOutcome *outcome) {
  g_autoptr(TallyOptions) options =
      test_options_new(test->filter->name, "%s device=%s threads=%d", test->options->str,
                       variant->device, variant->threads);
  g_autoptr(TallyJob) job = tally_job_new(engine, options, test->source);
  job->overrides = variant->overrides;
  tally_job_open_maps(job, test->golden ? test_golden_open_map : draw_map, (void *)test, NULL);
  if (variant->variable)
    set_variable(variant->variable, variant->value);
  if (variant->arrays == ON_HOST)
    test_outcome_run(outcome, job);
  else
    test_outcome_run_on_gpu(outcome, job, variant->arrays == STRIDED_ON_GPU);
  if (variant->variable)
    set_variable(variant->variable, NULL);
}

static void check_variant(const Case *test, const Variant *variant) {
  g_auto(TestOutcome) actual = {0};
  run_variant(test, variant, &actual);
  g_autofree char *difference = test->golden ? test_golden_compare(test->golden, &actual)
                                             : test_outcome_compare(&test->expected, &actual);
  if (difference)
    g_test_fail_printf("%s on %s, %d threads, tiles %d×%d, %s: %s", test->title->str,
                       variant->overrides.reference ? "the reference" : variant->device,
                       variant->threads, variant->overrides.tile_width,
                       variant->overrides.tile_height, variant->value ? variant->value : "-",
                       difference);
}

static TallyOverrides draw_tiles(GRand *random, const Case *test) {
  const int across = draw(random, 1, 3), down = draw(random, 1, 3);
  if (across == 1 && down == 1)
    return (TallyOverrides){0};
  return (TallyOverrides){.tile_width = test->info.width / across + 1,
                          .tile_height = test->info.height / down + 1};
}

static void check_cpu(GRand *random, const Case *test) {
  for (TallyInstructionSet set = TALLY_BASELINE; set <= tally_best_instruction_set(); set++) {
    const int threads = draw(random, 1, 5);
    check_variant(test, &(Variant){"cpu", threads, draw_tiles(random, test), "TALLY_SIMD",
                                   tally_instruction_set_names[set], ON_HOST});
  }
}

static void check_gpu(GRand *random, const Case *test) {
  /* Less shared memory forces the strategies of larger problems and smaller cards. */
  static const char *const kilobytes[] = {"all", "48", "16"};
  for (size_t i = 0; i < G_N_ELEMENTS(kilobytes); i++)
    if (!test_is_emulated() || test->seed % G_N_ELEMENTS(kilobytes) == i)
      check_variant(test,
                    &(Variant){"cuda", 2, draw_tiles(random, test),
                               g_getenv("TALLY_CUDA_SHARED_KB") ? NULL : "TALLY_CUDA_SHARED_KB",
                               kilobytes[i], ON_HOST});
  if (!test_is_emulated() || test->seed % 4 == 0)
    check_variant(test, &(Variant){"cuda", 2, draw_tiles(random, test), "TALLY_CUDA_LAUNCH_US", "1",
                                   ON_HOST});
}

static void check_gpu_arrays(GRand *random, const Case *test) {
  const gboolean strided = draw(random, 0, 2) == 0;
  check_variant(test, &(Variant){"cuda", 2, draw_tiles(random, test), NULL,
                                 strided ? "strided arrays" : "packed arrays",
                                 strided ? STRIDED_ON_GPU : PACKED_ON_GPU});
}

/* FALSE if the drawn options were refused, as some combinations should be. */
static gboolean check_case(const TallyFilter *filter, guint32 seed, gboolean large,
                           void (*check)(GRand *, const Case *)) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GString) options = g_string_new(NULL);
  g_autoptr(GString) title = g_string_new(NULL);
  TallyImageInfo info = draw_image(random, filter, large);
  if (filter->flags & TALLY_FILTER_PAINTS)
    info = draw_encoding(info, seed);
  const TestContent content = (TestContent)draw(random, 0, TEST_CONTENTS - 1);
  g_autoptr(TallySource) source = test_picture_new(&info, content, seed);
  Case test = {filter, seed, info, source, options, title, {0}, NULL};
  draw_options(random, &test);
  g_string_printf(title, "case %u, %s %d×%d×%d of type %d%s%s,%s", seed,
                  test_content_names[content], info.width, info.height, info.bands, info.type,
                  info.tone ? " with a tone" : "", info.premultiplied ? ", premultiplied" : "",
                  options->str);
  run_variant(&test,
              &(Variant){"cpu",
                         large ? tally_processor_count() : 1,
                         {.reference = !large},
                         "TALLY_SIMD",
                         "baseline",
                         ON_HOST},
              &test.expected);
  check(random, &test);
  const gboolean accepted = !test.expected.error;
  if (accepted && g_test_verbose()) {
    const TestDigests digests = test_digests_of(&test.expected);
    g_test_message("Drawn: %s %u %s %s", filter->name, seed, digests.pixels, digests.report);
  }
  test_outcome_clear(&test.expected);
  return accepted;
}

static void check_filter(const TallyFilter *filter, int quick_cases,
                         void (*check)(GRand *, const Case *)) {
  const char *wanted = g_getenv("TALLY_TEST_CASES");
  const int cases = wanted              ? (int)g_ascii_strtoll(wanted, NULL, 10)
                    : g_test_thorough() ? THOROUGH_CASES
                                        : quick_cases;
  const int large = g_test_thorough() && !test_is_emulated() ? LARGE_CASES : 0;
  int accepted = 0;
  for (int seed = 0; seed < cases + large && !g_test_failed(); seed++)
    accepted += check_case(filter, seed, seed >= cases, check);
  g_test_message("%d of %d cases had a result", accepted, cases + large);
  g_assert_true(g_test_failed() || accepted > cases / 3);
}

/* Kernels and strategies that drawn options seldom reach. */
static void test_rare(const void *on_gpu) {
  static const struct {
    const char *filter, *options;
    int bands;
    TallySampleType type;
  } cases[] = {
      {"cooccurrence", "levels=32", 1, TALLY_U8},
      {"texture", "levels=256 window=21 step=4 features=entropy,maximum", 1, TALLY_U8},
      {"texture", "levels=8 window=61 step=5 features=maximum combine=merge", 1, TALLY_U8},
      {"texture", "levels=2 region=8,5,48,12 features=entropy,asm,correlation", 1, TALLY_U8},
      {"texture", "levels=16 window=15 features=asm,variance", 1, TALLY_U8},
      {"texture", "levels=8 window=19 combine=range features=entropy,asm,mean", 1, TALLY_U8},
      {"texture", "levels=256 window=9 offsets=1,0;0,1;6,0;0,6;8,8 features=entropy,asm", 1,
       TALLY_U8},
      {"texture", "levels=24 window=13 features=entropy,sum-entropy,maximum", 1, TALLY_U8},
      {"texture", "levels=2 window=65 angles=45 features=entropy,energy", 1, TALLY_U8},
      {"splat", "weights=1,2,1;2,4,2;1,2,1", 4, TALLY_F32},
      {"splat", "shape=star points=32 radius=20 method=scatter", 1, TALLY_U8},
      {"splat", "shape=star points=32 radius=20 threshold=0.95", 2, TALLY_U16},
      {"splat", "shape=star points=32 radius=20 border=drop method=scatter", 3, TALLY_F32},
      {"splat", "shape=star points=32 radius=20 method=scatter", 4, TALLY_U8},
      {"splat", "shape=star points=5 radius=12 rotation=10", 4, TALLY_F32},
      {"lens-blur", "radius=9 subject=drawn", 4, TALLY_U16},
      {"lens-blur", "radius=9 depth=drawn focus=0.5", 2, TALLY_U8},
      {"splat", "shape=gaussian radius=17 size-map=drawn", 2, TALLY_U8},
      {"splat", "shape=gaussian radius=37", 3, TALLY_F32},
      {"splat", "shape=gaussian radius=4 normalize=off border=drop", 2, TALLY_U16},
      {"splat", "shape=gaussian radius=9 threshold=0.9 blend=add light-size=3", 4, TALLY_U8},
  };
  for (guint32 i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(i);
    const TallyImageInfo info = tally_picture_info(70, 22, cases[i].bands, cases[i].type);
    g_autoptr(TallySource) source = test_picture_new(&info, TEST_NOISE, i);
    g_autoptr(GString) options = g_string_new(cases[i].options);
    /* The emulator takes one size of shared memory by the seed, and this one gives the least. */
    Case test = {
        tally_filter_find(cases[i].filter, NULL), 8, info, source, options, options, {0}, NULL};
    run_variant(&test, &(Variant){"cpu", 1, {.reference = TRUE}, NULL, NULL, ON_HOST},
                &test.expected);
    g_assert_no_error(test.expected.error);
    (on_gpu ? check_gpu : check_cpu)(random, &test);
    test_outcome_clear(&test.expected);
  }
}

/* Pictures that the CPU cuts into several blocks, for each way that it stamps. */
static void test_stamped_blocks(void) {
  static const struct {
    const char *filter, *options;
    int width, height, bands;
  } cases[] = {
      {"lens-blur", "radius=9 blades=5 rotation=10 subject=drawn grain=1", 400, 40, 4},
      {"lens-blur", "radius=8 highlights=5 highlight-threshold=0.5", 30, 270, 3},
      {"lens-blur", "radius=65", 790, 2, 1},
      {"lens-blur", "radius=65 subject=drawn", 2, 520, 1},
      {"lens-blur", "radius=33 memory=12", 9, 150, 3}, /* in lower blocks */
      {"lens-blur", "radius=65 memory=16", 20, 9, 3},  /* too little to convolve */
      {"lens-blur", "radius=9 focus-shape=band focus-angle=5 focus-falloff=0.05", 280, 170, 4},
      {"splat", "radius=65 border=drop", 40, 40, 2},
  };
  for (guint32 i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(i);
    const TallyImageInfo info =
        tally_picture_info(cases[i].width, cases[i].height, cases[i].bands, TALLY_F32);
    g_autoptr(TallySource) source = test_picture_new(&info, TEST_HOLES, i);
    g_autoptr(GString) options = g_string_new(cases[i].options);
    Case test = {
        tally_filter_find(cases[i].filter, NULL), i, info, source, options, options, {0}, NULL};
    run_variant(&test, &(Variant){"cpu", 1, {.reference = TRUE}, NULL, NULL, ON_HOST},
                &test.expected);
    g_assert_no_error(test.expected.error);
    for (int threads = 1; threads <= 3; threads += 2)
      check_variant(&test, &(Variant){"cpu", threads, {0}, NULL, NULL, ON_HOST});
    check_cpu(random, &test);
    test_outcome_clear(&test.expected);
  }
}

static void check_digests(const TallyFilter *filter, void (*check)(GRand *, const Case *)) {
  guint32 count = 0;
  for (const TestGolden *golden = test_goldens; golden->filter; golden++) {
    if (!g_str_equal(golden->filter, filter->name))
      continue;
    g_autoptr(GRand) random = g_rand_new_with_seed(count);
    g_autoptr(TallySource) source = test_golden_input_new(golden->input);
    g_autoptr(GString) options = g_string_new(golden->options);
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "%s %s", golden->input, golden->options);
    check(random, &(Case){filter, count++, source->info, source, options, title, {0}, golden});
  }
  if (count == 0)
    g_test_fail_printf("%s has no row in tests/golden/digests.inc", filter->name);
}

static void check_reference_and_cpu(GRand *random, const Case *test) {
  check_variant(test, &(Variant){"cpu", 1, {.reference = TRUE}, NULL, NULL, ON_HOST});
  check_cpu(random, test);
}

static void test_cpu_digests(const void *filter) {
  check_digests(filter, check_reference_and_cpu);
}

static void test_gpu_digests(const void *filter) {
  check_digests(filter, check_gpu);
  check_digests(filter, check_gpu_arrays);
}

static void test_cpu(const void *filter) {
  check_filter(filter, QUICK_CASES, check_cpu);
}

static void test_gpu(const void *filter) {
  check_filter(filter, QUICK_CASES, check_gpu);
}

static void test_gpu_arrays(const void *filter) {
  check_filter(filter, QUICK_ARRAY_CASES, check_gpu_arrays);
}

/* Adds /cpu/FILTER/PART and /gpu/FILTER/PART. */
static void add_on_both(const TallyFilter *filter, const char *part, GTestDataFunc on_cpu,
                        GTestDataFunc on_gpu) {
  g_autofree char *name = g_strjoin("/", filter->name, part, NULL);
  g_autofree char *path = g_strconcat("/cpu/", name, NULL);
  if (!test_is_emulated())
    g_test_add_data_func(path, filter, on_cpu);
  test_add_gpu(name, filter, on_gpu);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  engine = tally_engine_new(tally_cuda_new());
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++) {
    add_on_both(*filter, "drawn", test_cpu, test_gpu);
    add_on_both(*filter, "digests", test_cpu_digests, test_gpu_digests);
    g_autofree char *arrays = g_strconcat((*filter)->name, "/arrays", NULL);
    test_add_gpu(arrays, *filter, test_gpu_arrays);
  }
  if (!test_is_emulated()) {
    g_test_add_data_func("/cpu/rare-kernels", NULL, test_rare);
    g_test_add_func("/cpu/stamped-blocks", test_stamped_blocks);
  }
  test_add_gpu("rare-kernels", GINT_TO_POINTER(TRUE), test_rare);
  const int status = g_test_run();
  tally_engine_free(engine);
  return status;
}
