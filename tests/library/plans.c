/* A plan gives the engine's own bytes, on any region and from any thread. */
#include "common/filters.h"
#include "cuda/backend.h"
#include "tests/golden/inputs.h"
#include "tests/library/scene.h"
#include "tests/support/gpu-test.h"

#include <pthread.h>

enum { PARTS = 4 };

static TallyContext *context;

static void for_each_row(const TallyFilter *filter, void (*check)(const TestGolden *, Scene *)) {
  for (const TestGolden *row = test_goldens; row->filter; row++)
    if (g_str_equal(row->filter, filter->name)) {
      g_autoptr(Scene) scene = scene_new(row, 1);
      g_test_message("%s", scene->title);
      check(row, scene);
    }
}

static void assert_raster_is_output(const TallyRaster *raster, const Arrays *outputs) {
  const TallyImageInfo *image = &raster->info.image;
  const TallyArray expected = {.data = raster->samples,
                               .rows = image->height,
                               .columns = image->width,
                               .bands = image->bands,
                               .row_stride = raster->layout.row,
                               .column_stride = raster->layout.pixel,
                               .band_stride = raster->layout.band,
                               .type = (TallyType)image->type};
  int index = 0;
  while (!g_str_equal(outputs->named[index].name, raster->info.name))
    g_assert_cmpint(++index, <, outputs->count);
  g_assert_true(array_holds(&expected, 0, 0, &outputs->arrays[index]));
  g_assert_true(array_holds(&outputs->arrays[index], 0, 0, &expected));
}

/* The command's lines, less what they say of the file, are the library's records. */
static void assert_same_report(const char *command, const char *library) {
  g_autoptr(GRegex) heading =
      g_regex_new("\"file\": .*?(\"status\": \"\\w+\"), \"error\": null, (.*)}\n", 0, 0, NULL);
  g_autofree char *records = g_regex_replace(heading, command, -1, 0, "\\2, \\1}, ", 0, NULL);
  g_autofree char *expected = g_strdup_printf("[%.*s]", (int)strlen(records) - 2, records);
  g_assert_cmpstr(library, ==, expected);
}

static void check_digest(const TestGolden *row, Scene *scene) {
  g_autoptr(TallyEngine) engine = tally_engine_new(tally_cuda_new());
  g_autoptr(TallySource) source = test_golden_input_new(row->input);
  g_autoptr(TallyOptions) options = test_options_new(row->filter, "%s device=cpu", row->options);
  g_autoptr(TallyJob) job = tally_job_new(engine, options, source);
  g_auto(TestOutcome) outcome = {0};
  tally_job_open_maps(job, test_golden_open_map, NULL, NULL);
  test_outcome_run(&outcome, job);
  g_assert_null(test_golden_compare(row, &outcome));

  g_auto(Result) result = {0};
  result_of_scene(&result, scene, context, "device=cpu");
  for (guint i = 0; i < outcome.rasters->len; i++)
    assert_raster_is_output(outcome.rasters->pdata[i], &result.outputs);
  assert_same_report(outcome.report, result.report);
}

static void check_layouts(const TestGolden *row G_GNUC_UNUSED, Scene *scene) {
  g_auto(Result) packed = {0};
  g_auto(Result) strided = {0};
  result_of_scene(&packed, scene, context, "device=cpu");
  g_auto(Arrays) inputs = {0};
  for (int i = 0; i < scene->inputs.count; i++) {
    const TallyArray *from = &scene->inputs.arrays[i];
    TallyArray *to = arrays_add(&inputs, scene->inputs.named[i].name, from->type, from->rows,
                                from->columns, from->bands, TRUE);
    for (int64_t at = 0; at < from->rows * from->columns; at++)
      for (int64_t band = 0; band < from->bands; band++)
        memcpy(array_sample(to, at % to->columns, at / to->columns, band),
               array_sample(from, at % to->columns, at / to->columns, band), array_sample_size(to));
    const size_t tail = offsetof(TallyArray, premultiplied);
    memcpy((char *)to + tail, (const char *)from + tail, sizeof *to - tail);
  }
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(tally_plan_new(context, scene->filter, scene->options, inputs.named, inputs.count, NULL,
                           &plan));
  result_prepare(&strided, plan, NULL, TRUE);
  result_run(&strided, plan, NULL, NULL);
  g_assert_true(results_agree(&packed, &strided));
}

typedef struct {
  const TallyPlan *plan;
  TallyRegion region;
  Result result;
} Part;

static void *run_part(void *data) {
  Part *part = data;
  result_prepare(&part->result, part->plan, &part->region, FALSE);
  result_run(&part->result, part->plan, &part->region, NULL);
  assert_ok(part->result.status);
  return NULL;
}

/* Four uneven parts of the image, at once. */
static void run_parts(const TallyPlan *plan, const TallyArray *image, Part parts[PARTS]) {
  const int64_t xs[] = {0, image->columns / 3 + 1, image->columns},
                ys[] = {0, image->rows * 3 / 5, image->rows};
  pthread_t threads[PARTS];
  for (int i = 0; i < PARTS; i++) {
    parts[i] = (Part){
        plan, {xs[i % 2], ys[i / 2], xs[i % 2 + 1] - xs[i % 2], ys[i / 2 + 1] - ys[i / 2]}, {0}};
    g_assert_cmpint(pthread_create(&threads[i], NULL, run_part, &parts[i]), ==, 0);
  }
  for (int i = 0; i < PARTS; i++)
    pthread_join(threads[i], NULL);
}

static void assert_part_of_whole(const Scene *scene, const Part *part, const Result *whole) {
  g_autoptr(TallyValue) outputs = NULL;
  assert_ok(tally_plan_outputs(part->plan, &part->region, &outputs));
  const int64_t step = integer_field(outputs->as.items, "step"),
                x = integer_field(outputs->as.items, "x") / step,
                y = integer_field(outputs->as.items, "y") / step,
                views = strstr(scene->options, "side-by-side") ? 2 : 1;
  TallyArray view = part->result.outputs.arrays[0];
  view.columns /= views;
  for (int64_t i = 0; i < views; i++) {
    g_assert_true(
        array_holds(whole->outputs.arrays, x + i * whole->outputs.arrays->columns / 2, y, &view));
    view.data = array_sample(&view, view.columns, 0, 0);
  }
}

static void assert_part_is_masked_whole(Scene *scene, const Part *part) {
  const TallyArray *image = scene->inputs.arrays;
  TallyArray *mask =
      arrays_add(&scene->inputs, "mask", TALLY_UINT8, image->rows, image->columns, 1, FALSE);
  for (int64_t y = 0; y < part->region.height; y++)
    memset(array_sample(mask, part->region.x, part->region.y + y, 0), 1, part->region.width);
  g_auto(Result) masked = {0};
  result_of_scene(&masked, scene, context, "device=cpu");
  g_assert_true(results_agree(&masked, &part->result));
  scene->inputs.count--;
}

/* A tilt is measured on boxes that start at the region's corner, so no mask gives the same bytes.
 */
static void assert_part_is_as_alone(const Scene *scene, const Part *part) {
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(scene_plan(scene, context, "device=cpu threads=1", &plan));
  Part alone = {plan, part->region, {0}};
  run_part(&alone);
  g_assert_true(results_agree(&alone.result, &part->result));
  result_clear(&alone.result);
}

/* Anything may stand where a region does not look. */
static void assert_needs_suffice(const Scene *scene, const Part *part) {
  const TallyArray *image = scene->inputs.arrays;
  TallyRegion needed;
  assert_ok(tally_plan_needs(part->plan, &part->region, &needed));
  for (int64_t y = 0; y < image->rows; y++)
    for (int64_t x = 0; x < image->columns; x++)
      if (x < needed.x || y < needed.y || x >= needed.x + needed.width ||
          y >= needed.y + needed.height)
        memset(array_sample(image, x, y, 0), 0, image->column_stride);
  Part again = {part->plan, part->region, {0}};
  run_part(&again);
  g_assert_true(results_agree(&again.result, &part->result));
  result_clear(&again.result);
}

static void check_regions_on(const char *device, Scene *scene) {
  const TallyFilter *filter = tally_filter_find(scene->filter, NULL);
  const gboolean windowed = (filter->flags & TALLY_FILTER_WINDOWED) != 0;
  /* Perspective is decided in planning. A mask would also change a range that is taken from the
   * data. */
  if (strstr(scene->options, "region=") || strstr(scene->options, "perspective=") ||
      (!windowed && (scene->inputs.count > 1 || scene->inputs.arrays->type != TALLY_UINT8)))
    return;
  g_auto(Result) whole = {0};
  result_of_scene(&whole, scene, context, "device=cpu");
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(scene_plan(scene, context, device, &plan));
  Part parts[PARTS];
  run_parts(plan, scene->inputs.arrays, parts);
  for (int i = 0; i < PARTS; i++)
    if (windowed)
      assert_part_of_whole(scene, &parts[i], &whole);
    else if (filter->result == TALLY_OUTPUT_TRANSFORM)
      assert_part_is_as_alone(scene, &parts[i]);
    else
      assert_part_is_masked_whole(scene, &parts[i]);
  assert_needs_suffice(scene, &parts[PARTS - 1]);
  for (int i = 0; i < PARTS; i++)
    result_clear(&parts[i].result);
}

static void check_regions(const TestGolden *row G_GNUC_UNUSED, Scene *scene) {
  check_regions_on("device=cpu threads=3", scene);
}

static void test_digests(const void *filter) {
  for_each_row(filter, check_digest);
}

static void test_layouts(const void *filter) {
  for_each_row(filter, check_layouts);
}

static void test_regions(const void *filter) {
  for_each_row(filter, check_regions);
}

static void test_gpu_regions(const void *filter) {
  g_autoptr(Scene) scene = scene_new(scene_row_of(((const TallyFilter *)filter)->name), 1);
  check_regions_on("device=cuda", scene);
}

/* If a run surveyed again, it would find the darker image's range. */
static void test_runs_do_not_survey(void) {
  g_autoptr(Scene) scene = scene_new(&(TestGolden){"texture", "grey16", "", {"", ""}}, 1);
  g_autoptr(TallyPlan) plan = NULL;
  g_auto(Result) before = {0};
  g_auto(Result) after = {0};
  g_auto(Result) planned_again = {0};
  assert_ok(scene_plan(scene, context, "", &plan));
  result_run(&before, plan, NULL, NULL);
  const TallyArray *image = scene->inputs.arrays;
  for (int64_t i = 0; i < image->rows * image->columns; i++)
    ((uint16_t *)image->data)[i] /= 2;
  result_run(&after, plan, NULL, NULL);
  result_of_scene(&planned_again, scene, context, "");
  g_assert_cmpstr(after.report, ==, before.report);
  g_assert_cmpstr(planned_again.report, !=, before.report);
}

static void add_test(const TallyFilter *filter, const char *name, GTestDataFunc test) {
  g_autofree char *path = g_strjoin("/", "/plans", filter->name, name, NULL);
  if (!test_is_emulated())
    g_test_add_data_func(path, filter, test);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  assert_ok(tally_context_open(&context));
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++) {
    add_test(*filter, "digests", test_digests);
    add_test(*filter, "layouts", test_layouts);
    add_test(*filter, "regions", test_regions);
    g_autofree char *name = g_strconcat((*filter)->name, "/regions", NULL);
    test_add_gpu(name, *filter, test_gpu_regions);
  }
  if (!test_is_emulated())
    g_test_add_func("/plans/runs-do-not-survey", test_runs_do_not_survey);
  const int status = g_test_run();
  tally_context_close(context);
  return status;
}
