/* Each large allocation fails in turn, and the call reports it, leaks nothing and can be repeated.
 * And what must not grow with the picture does not. */
#include "common/filters.h"
#include "tests/library/scene.h"

#include <errno.h>
#include <malloc.h>

enum { LARGE = 32 << 10, COPIES = 4 };

static int countdown;                        /* the large allocation that brings it to 0 fails */
static gssize large_bytes, most_large_bytes; /* the second is exact only on one thread */

/* The sanitizers have an allocator of their own. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static const gboolean interposes = TRUE;

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-*): these are glibc's names. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);

static gboolean fails(size_t size) {
  if (size < LARGE || g_atomic_int_get(&countdown) <= 0 || !g_atomic_int_dec_and_test(&countdown))
    return FALSE;
  errno = ENOMEM;
  return TRUE;
}

static void *counted(void *memory, gssize sign) {
  const gssize size = (gssize)malloc_usable_size(memory);
  if (size < LARGE)
    return memory;
  const gssize held = g_atomic_pointer_add(&large_bytes, sign * size) + sign * size;
  if (held > g_atomic_pointer_get(&most_large_bytes))
    g_atomic_pointer_set(&most_large_bytes, held);
  return memory;
}

#pragma GCC visibility push(default)
void *malloc(size_t size) {
  return fails(size) ? NULL : counted(__libc_malloc(size), 1);
}

void *calloc(size_t count, size_t size) {
  return fails(count * size) ? NULL : counted(__libc_calloc(count, size), 1);
}

void *realloc(void *memory, size_t size) {
  return fails(size) ? NULL : counted(__libc_realloc(counted(memory, -1), size), 1);
}

void free(void *memory) {
  __libc_free(counted(memory, -1));
}
#pragma GCC visibility pop
/* NOLINTEND(bugprone-reserved-identifier,readability-*) */
#else
static const gboolean interposes = FALSE;
#endif

/* Options whose tables are large. */
static const TestGolden heavy_rows[] = {
    {"texture", "grey16", "levels=256 window=101 step=50 features=all", {"", ""}},
    {"cooccurrence", "grey8", "labels=grey8 features=mean", {"", ""}},
    {"lines", "grey-float", "angle-step=0.1 min-votes=5 max-lines=500", {"", ""}},
    {"straighten", "grey-float", "mode=page", {"", ""}},
    {"splat", "rgba8", "shape=star points=32 radius=70 region=0,0,8,8", {"", ""}},
    {"lens-blur", "rgb16", "depth=depth8 radius=150 blades=5 region=0,0,8,8", {"", ""}},
    {NULL, NULL, NULL, {"", ""}}};

/* TRUE if the allocation that was to fail came. The result's arrays are made without failures. */
static gboolean run_failing(const Scene *scene, TallyContext *context, const char *options,
                            int failing, Result *result) {
  g_autoptr(TallyPlan) plan = NULL;
  g_autoptr(TallyValue) report = NULL;
  result_clear(result);
  g_atomic_int_set(&countdown, failing);
  result->status = scene_plan(scene, context, options, &plan);
  if (result->status == TALLY_OK) {
    const int left = g_atomic_int_and((guint *)&countdown, 0);
    result_prepare(result, plan, NULL, FALSE);
    g_atomic_int_set(&countdown, left);
    result->status =
        tally_plan_run(plan, NULL, result->outputs.named, result->outputs.count, NULL, &report);
  }
  const gboolean came = (int)g_atomic_int_and((guint *)&countdown, 0) <= 0;
  result->report = tally_value_json(report);
  return came;
}

static int check_row(const TestGolden *row, TallyContext *context, const char *options) {
  g_autoptr(Scene) scene = scene_new(row, COPIES);
  g_test_message("%s %s", scene->title, options);
  g_auto(Result) expected = {0};
  g_auto(Result) result = {0};
  /* First, so that the tables which a process makes once are among those that fail. */
  for (int failing = 1; failing <= 4; failing++)
    run_failing(scene, context, options, failing, &result);
  result_clear(&result);
  result_of_scene(&expected, scene, context, options);
  const gssize before = g_atomic_pointer_add(&large_bytes, 0);
  int failures = 0;
  for (int failing = 1; run_failing(scene, context, options, failing, &result);
       failing += g_test_thorough() ? 1 : 1 + failing / 24) {
    failures += result.status == TALLY_NO_MEMORY;
    /* qsort and the like make do without. */
    g_assert_true(result.status == TALLY_NO_MEMORY || results_agree(&expected, &result));
  }
  g_assert_true(results_agree(&expected, &result));
  result_clear(&result);
  g_assert_cmpint(g_atomic_pointer_add(&large_bytes, 0), ==, before);
  return failures;
}

static void test_filter(const void *data) {
  if (!interposes) {
    g_test_skip("allocations cannot be made to fail under the sanitizers");
    return;
  }
  const TallyFilter *filter = data;
  g_autoptr(TallyContext) context = NULL;
  assert_ok(tally_context_open(&context));
  int failures = check_row(scene_row_of(filter->name), context, "device=cpu threads=3");
  const TestGolden *const tables[] = {test_goldens, heavy_rows};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    for (const TestGolden *row = tables[i]; row->filter; row++)
      if (g_str_equal(row->filter, filter->name))
        failures += check_row(row, context, "device=cpu threads=1");
  g_test_message("%d allocations failed", failures);
  g_assert_cmpint(failures, >, 10);
}

/* Of a black picture with a few thin rules, most of whose pages are never written. */
static gssize bytes_to_measure_tilt(int64_t columns, int64_t rows, const char *mode) {
  enum { RULES = 20, RULE_SHARE = 500 };
  g_auto(Arrays) inputs = {0};
  const TallyArray *image = arrays_add(&inputs, "image", TALLY_UINT8, rows, columns, 1, FALSE);
  for (int rule = 0; rule < RULES; rule++)
    memset(array_sample(image, 0, rows * rule / RULES, 0), UINT8_MAX, rows / RULE_SHARE * columns);
  /* A canvas that grows is measured for in planning. The budget keeps the tiles that the picture is
   * read in from hiding the rest. */
  g_autofree char *options =
      g_strconcat("device=cpu threads=1 memory=1 canvas=grow mode=", mode, NULL);
  g_autoptr(TallyContext) context = NULL;
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(tally_context_open(&context));
  const gssize before = most_large_bytes = large_bytes;
  assert_ok(tally_plan_new(context, "straighten", options, inputs.named, 1, NULL, &plan));
  return most_large_bytes - before;
}

static void test_measuring_does_not_grow(const void *mode) {
  if (!interposes) {
    g_test_skip("allocations are not counted under the sanitizers");
    return;
  }
  const gssize small = bytes_to_measure_tilt(6000, 4000, mode),
               large = bytes_to_measure_tilt(19200, 12500, mode);
  g_test_message("%" G_GSSIZE_FORMAT " bytes for 24 MP, %" G_GSSIZE_FORMAT " for 240", small,
                 large);
  g_assert_cmpint(small, >, 0);
  /* Boxes are whole pixels wide, so the reduced pictures differ a little in size. */
  g_assert_cmpint(large, <=, small + small / 4);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++) {
    g_autofree char *path = g_strconcat("/memory/", (*filter)->name, NULL);
    g_test_add_data_func(path, *filter, test_filter);
  }
  g_test_add_data_func("/memory/measuring-a-page", "page", test_measuring_does_not_grow);
  g_test_add_data_func("/memory/measuring-a-photo", "photo", test_measuring_does_not_grow);
  return g_test_run();
}
