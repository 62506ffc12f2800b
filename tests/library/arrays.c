/* Wrong calls are refused with their cause, and arrays on a GPU stay there. */
#include "common/filters.h"
#include "tests/library/scene.h"
#include "tests/support/gpu-test.h"

static TallyContext *context;

#define assert_refused(call, status, words)                                                        \
  do {                                                                                             \
    g_assert_cmpint(call, ==, status);                                                             \
    if (!strstr(tally_error_message(), words))                                                     \
      g_error("“%s” does not say “%s”", tally_error_message(), words);                             \
  } while (0)

static TallyStatus plan_on(const char *filter, const char *options, TallyArray image) {
  g_autoptr(TallyPlan) plan = NULL;
  return tally_plan_new(context, filter, options, &(TallyNamedArray){"image", &image}, 1, NULL,
                        &plan);
}

#define WITH(base, member, value)                                                                  \
  ({                                                                                               \
    TallyArray changed = (base);                                                                   \
    changed.member = (value);                                                                      \
    changed;                                                                                       \
  })

static void test_bad_inputs(void) {
  g_auto(Arrays) arrays = {0};
  const TallyArray good = *arrays_add(&arrays, "image", TALLY_UINT16, 8, 9, 3, FALSE);
  const struct {
    TallyArray array;
    const char *words;
  } cases[] = {{WITH(good, size, 0), "sizeof"},
               {WITH(good, data, NULL), "empty"},
               {WITH(good, rows, 0), "empty"},
               {WITH(good, bands, -1), "empty"},
               {WITH(good, type, (TallyType)99), "type cannot be 99"},
               {WITH(good, location, (TallyLocation)7), "location"},
               {WITH(good, encoding, TALLY_ENCODED_BY_TABLE), "table"},
               {WITH(good, premultiplied, 1), "floats with alpha"},
               {WITH(good, data, (char *)good.data + 1), "multiples of 2"},
               {WITH(good, row_stride, 55), "multiples of 2"},
               {WITH(good, row_stride, INT64_MIN), "outside memory"},
               {WITH(good, row_stride, -(INT64_C(1) << 50)), "outside memory"},
               {WITH(good, type, TALLY_INT16), "unsigned"}};
  assert_ok(plan_on("splat", NULL, good));
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(plan_on("splat", NULL, cases[i].array), TALLY_BAD_INPUT, cases[i].words);
  assert_refused(plan_on("splat", "", WITH(good, columns, INT64_MAX)), TALLY_TOO_LARGE, "limit");
  assert_refused(plan_on("blur", "", good), TALLY_BAD_OPTION, "lens-blur");
  assert_refused(plan_on("splat", "radius=-1", good), TALLY_BAD_OPTION, "radius");
  assert_refused(plan_on("lines", "accumulator=a.tif", good), TALLY_BAD_OPTION, "no option");
  assert_refused(plan_on("warp", "depth=d.png", good), TALLY_BAD_OPTION, "as an input");
  assert_refused(plan_on(NULL, "", good), TALLY_BAD_INPUT, "filter");

  TallyPlan *plan;
  const TallyNamedArray inputs[] = {
      {"depth", &good}, {"image", &good}, {"image", &good}, {"radius", &good}};
  assert_refused(tally_plan_new(context, "warp", "", inputs, 1, NULL, &plan), TALLY_BAD_INPUT,
                 "image");
  assert_refused(tally_plan_new(context, "warp", "", inputs, 3, NULL, &plan), TALLY_BAD_OPTION,
                 "twice");
  assert_refused(tally_plan_new(context, "splat", "", inputs + 2, 2, NULL, &plan), TALLY_BAD_OPTION,
                 "no input");
  g_assert_null(plan);
}

static TallyStatus run_into(const TallyPlan *plan, const char *name, TallyArray output) {
  return tally_plan_run(plan, NULL, &(TallyNamedArray){name, &output}, 1, NULL, NULL);
}

static void test_bad_outputs(void) {
  g_auto(Arrays) arrays = {0};
  const TallyArray image = *arrays_add(&arrays, "image", TALLY_UINT8, 8, 9, 3, FALSE),
                   good = *arrays_add(&arrays, "result", TALLY_UINT8, 8, 9, 3, FALSE);
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(tally_plan_new(context, "splat", NULL, arrays.named, 1, NULL, &plan));
  assert_ok(run_into(plan, "image", good));
  assert_refused(run_into(plan, "maps", good), TALLY_BAD_OPTION, "no output");
  assert_refused(run_into(plan, "image", WITH(good, rows, 7)), TALLY_BAD_INPUT, "8 rows");
  assert_refused(run_into(plan, "image", WITH(good, type, TALLY_INT8)), TALLY_BAD_INPUT, "of int8");
  assert_refused(run_into(plan, "image", WITH(good, row_stride, 26)), TALLY_BAD_INPUT,
                 "overlap each other");
  assert_refused(run_into(plan, "image", WITH(good, band_stride, 0)), TALLY_BAD_INPUT,
                 "overlap each other");
  assert_refused(run_into(plan, "image", image), TALLY_BAD_INPUT, "shares memory");
  const TallyRegion regions[] = {{-1, 0, 2, 2}, {0, 0, 0, 2}, {8, 0, 2, 2}, {0, 1, 1, INT64_MAX}};
  for (size_t i = 0; i < G_N_ELEMENTS(regions); i++)
    assert_refused(tally_plan_run(plan, &regions[i], NULL, 0, NULL, NULL), TALLY_BAD_INPUT, "9×8");
  assert_refused(tally_plan_run(NULL, NULL, NULL, 0, NULL, NULL), TALLY_BAD_INPUT, "plan");
}

static void test_newer_structs(void) {
  g_auto(Arrays) arrays = {0};
  struct {
    TallyArray array;
    int64_t new_member;
  } newer = {*arrays_add(&arrays, "image", TALLY_UINT8, 4, 4, 1, FALSE), 0};
  newer.array.size = sizeof newer;
  const TallyNamedArray input = {"image", &newer.array};
  TallyPlan *plan;
  assert_ok(tally_plan_new(context, "splat", NULL, &input, 1, NULL, &plan));
  tally_plan_free(plan);
  newer.new_member = 1;
  assert_refused(tally_plan_new(context, "splat", NULL, &input, 1, NULL, &plan), TALLY_BAD_INPUT,
                 "newer");
}

/* Half black and half white average to a light of 0.5, which each encoding stores in its own way.
 */
static void test_encodings(void) {
  float squares[257];
  for (int i = 0; i <= 256; i++)
    squares[i] = (float)(i * i);
  const int expected[] = {[TALLY_ENCODED_BY_TYPE] = 188,
                          [TALLY_ENCODED_LINEAR] = 128,
                          [TALLY_ENCODED_SRGB] = 188,
                          [TALLY_ENCODED_BY_TABLE] = 180};
  for (size_t encoding = 0; encoding < G_N_ELEMENTS(expected); encoding++) {
    g_auto(Arrays) arrays = {0};
    TallyArray *image = arrays_add(&arrays, "image", TALLY_UINT8, 1, 5, 1, FALSE);
    memcpy(image->data, (uint8_t[]){0, 255, 0, 255, 0}, 5);
    image->encoding = (TallyEncoding)encoding;
    image->table = squares;
    image->table_steps = G_N_ELEMENTS(squares);
    image->table_curves = 1;
    g_autoptr(TallyPlan) plan = NULL;
    g_auto(Result) result = {0};
    assert_ok(tally_plan_new(context, "splat", "weights=1,2,1", arrays.named, 1, NULL, &plan));
    result_prepare(&result, plan, NULL, FALSE);
    result_run(&result, plan, NULL, NULL);
    g_assert_cmpint(((uint8_t *)result.outputs.arrays->data)[2], ==, expected[encoding]);
  }
}

static void test_descriptions(void) {
  g_autoptr(TallyValue) filters = NULL;
  g_autoptr(TallyValue) devices = NULL;
  assert_ok(tally_describe_filters(&filters));
  assert_ok(tally_describe_devices(&devices));
  g_assert_null(tally_filters[filters->count]);
  g_autofree char *json = tally_value_json(filters);
  g_assert_true(g_regex_match_simple("\"name\": \"window\",[^}]*\"type\": \"integer\", "
                                     "\"default\": \"7\", \"minimum\": 3,[^}]*\"odd\": true",
                                     json, 0, 0));
  g_assert_cmpstr(tally_value_field(devices->as.items, "device")->as.text, ==, "cpu");
  g_assert_null(tally_value_field(tally_value_field(devices->as.items, "none"), "none"));
}

static void assert_held_is(const TallyArray *held, const TallyArray *expected) {
  const TallyArray *on_host;
  assert_ok(tally_array_hold(context, held, TALLY_ON_HOST, 0, NULL, &on_host));
  g_assert_true(array_holds(expected, 0, 0, on_host));
  tally_array_release(on_host);
}

static void test_holding(const void *on_gpu) {
  g_autoptr(Scene) scene = scene_new(&(TestGolden){"splat", "rgb16", "", {"", ""}}, 1);
  const TallyArray *image = scene->inputs.arrays, *held;
  assert_ok(
      tally_array_hold(context, image, on_gpu ? TALLY_ON_GPU : TALLY_ON_HOST, 0, NULL, &held));
  const TallyArray *patch = arrays_add(&scene->inputs, "patch", TALLY_UINT16, 5, 7, 3, TRUE);
  assert_ok(tally_array_update(held, 30, 20, patch, NULL));
  for (int y = 20; y < 25; y++)
    memset(array_sample(image, 30, y, 0), 0, 7 * image->column_stride);
  assert_held_is(held, image);
  assert_refused(tally_array_update(held, 66, 0, patch, NULL), TALLY_BAD_INPUT, "outside");
  assert_refused(tally_array_update(held, 0, 0, (TallyArray[]){WITH(*patch, bands, 1)}, NULL),
                 TALLY_BAD_INPUT, "bands");
  tally_array_release(held);
}

static void test_wrong_places(const void *unused G_GNUC_UNUSED) {
  g_auto(Arrays) arrays = {0};
  const TallyArray *image = arrays_add(&arrays, "image", TALLY_UINT8, 8, 9, 1, FALSE), *held;
  assert_ok(tally_array_hold(context, image, TALLY_ON_GPU, 0, NULL, &held));
  assert_refused(plan_on("splat", "", WITH(*image, location, TALLY_ON_GPU)), TALLY_BAD_INPUT,
                 "memory of cuda:0");
  assert_refused(plan_on("splat", "", WITH(*held, row_stride, INT64_C(1) << 42)), TALLY_BAD_INPUT,
                 "memory of cuda:0");
  assert_refused(plan_on("splat", "", WITH(*held, gpu, 99)), TALLY_NO_GPU, "cuda:99");
  assert_refused(plan_on("splat", "device=cpu", *held), TALLY_BAD_OPTION, "is on cuda:0");
  TallyPlan *plan;
  const TallyNamedArray inputs[] = {{"image", image}, {"depth", held}};
  assert_refused(tally_plan_new(context, "warp", "", inputs, 2, NULL, &plan), TALLY_BAD_INPUT,
                 "the image is not");
  tally_array_release(held);
}

static void hold_on_gpu(const Arrays *arrays, TallyNamedArray *held) {
  for (int i = 0; i < arrays->count; i++) {
    held[i].name = arrays->named[i].name;
    assert_ok(tally_array_hold(context, &arrays->arrays[i], TALLY_ON_GPU, 0, NULL, &held[i].array));
  }
}

/* The bytes that came to the host, which only the emulated driver counts. Maps come from the host.
 */
static size_t run_on_gpu(const TestGolden *row, int copies) {
  g_autoptr(Scene) scene = scene_new(row, copies);
  g_auto(Result) expected = {0};
  g_auto(Result) blank = {0};
  result_of_scene(&expected, scene, context, "device=cpu");
  TallyNamedArray outputs[SCENE_MOST_ARRAYS] = {0};
  assert_ok(tally_array_hold(context, scene->inputs.arrays, TALLY_ON_GPU, 0, NULL,
                             &scene->inputs.named[0].array));
  size_t downloaded = -test_emulated_counts().bytes_to_host;
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(scene_plan(scene, context, "", &plan));
  result_prepare(&blank, plan, NULL, FALSE);
  hold_on_gpu(&blank.outputs, outputs);
  const EmulatedCounts before = test_emulated_counts();
  g_autoptr(TallyValue) report = NULL;
  assert_ok(tally_plan_run(plan, NULL, outputs, blank.outputs.count, NULL, &report));
  const EmulatedCounts after = test_emulated_counts();
  downloaded += after.bytes_to_host;
  g_assert_cmpuint(after.launches - before.launches, ==,
                   after.launches_on_default_stream - before.launches_on_default_stream);
  g_autofree char *json = tally_value_json(report);
  g_assert_cmpstr(json, ==, expected.report);
  for (int i = 0; i < blank.outputs.count; i++) {
    assert_held_is(outputs[i].array, &expected.outputs.arrays[i]);
    tally_array_release(outputs[i].array);
  }
  tally_array_release(scene->inputs.named[0].array);
  return downloaded;
}

static void test_pixels_stay(const void *unused G_GNUC_UNUSED) {
  static const TestGolden rows[] = {
      {"texture", "grey-float", "features=contrast window=3 step=2 mask=labels", {"", ""}},
      {"cooccurrence", "grey16", "labels=labels levels=4", {"", ""}},
      {"lines", "grey-float", "max-lines=1 angle-step=15", {"", ""}},
      {"splat", "rgba-float", "radius=1 size-map=depth8", {"", ""}},
      {"lens-blur", "grey-float", "depth=depth-float radius=1 focus-at=5,5", {"", ""}},
      {"warp", "grey-float", "flow=flow", {"", ""}}};
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    g_test_message("%s", rows[i].filter);
    const size_t small = run_on_gpu(&rows[i], 1), large = run_on_gpu(&rows[i], 3);
    /* The larger image has 27,648 more pixels. */
    g_assert_cmpuint(large, <=, small + 1000);
  }
}

/* More labels than the GPU's first table holds, and then a value that is no label. */
static void test_many_labels(const void *unused G_GNUC_UNUSED) {
  g_autoptr(Scene) scene =
      scene_new(&(TestGolden){"cooccurrence", "grey8", "levels=2", {"", ""}}, 1);
  const TallyArray *image = scene->inputs.arrays;
  float *labels =
      arrays_add(&scene->inputs, "labels", TALLY_FLOAT32, image->rows, image->columns, 1, FALSE)
          ->data;
  for (int i = 0; i < image->rows * image->columns; i++)
    labels[i] = (float)(i - i % 7 - 700);
  g_auto(Result) expected = {0};
  g_auto(Result) result = {0};
  result_of_scene(&expected, scene, context, "device=cpu");
  assert_ok(tally_array_hold(context, image, TALLY_ON_GPU, 0, NULL, &scene->inputs.named[0].array));
  result_of_scene(&result, scene, context, "");
  g_assert_true(results_agree(&expected, &result));
  labels[2 * image->columns + 5] = 1.5F;
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(scene_plan(scene, context, "", &plan));
  assert_refused(tally_plan_run(plan, NULL, NULL, 0, NULL, NULL), TALLY_BAD_INPUT, "1.5 at 5,2");
  tally_array_release(scene->inputs.named[0].array);
}

/* The contrast between each slice and the next. */
static double contrast_along(const TallyArray *stack) {
  g_autoptr(TallyPlan) plan = NULL;
  TallyValue *report;
  assert_ok(tally_plan_new(context, "cooccurrence", "stack=volume offsets=0,0,1 levels=256",
                           &(TallyNamedArray){"image", stack}, 1, NULL, &plan));
  assert_ok(tally_plan_run(plan, NULL, NULL, 0, NULL, &report));
  const double contrast =
      tally_value_field(tally_value_field(report->as.items, "features"), "contrast")->as.number;
  tally_free(report);
  return contrast;
}

static void test_stacks(const void *on_gpu) {
  /* Three slices of one row, each with a byte to spare. */
  uint8_t voxels[][3] = {{10, 20, 99}, {11, 23, 99}, {13, 23, 99}};
  const TallyArray stack = {.size = sizeof stack,
                            .data = voxels,
                            .rows = 1,
                            .columns = 2,
                            .bands = 1,
                            .column_stride = 1,
                            .slices = 3,
                            .slice_stride = 3};
  const TallyArray *held;
  assert_ok(
      tally_array_hold(context, &stack, on_gpu ? TALLY_ON_GPU : TALLY_ON_HOST, 0, NULL, &held));
  g_assert_cmpfloat(contrast_along(&stack), ==, (1 + 9 + 4 + 0) / 4.0);
  g_assert_cmpfloat(contrast_along(held), ==, (1 + 9 + 4 + 0) / 4.0);
  TallyArray patch = WITH(stack, columns, 1);
  assert_ok(tally_array_update(held, 1, 0, &patch, NULL));
  g_assert_cmpfloat(contrast_along(held), ==, (1 + 1 + 4 + 4) / 4.0);
  patch.slices = 2;
  assert_refused(tally_array_update(held, 1, 0, &patch, NULL), TALLY_BAD_INPUT, "number of slices");
  tally_array_release(held);

  assert_refused(plan_on("texture", "", stack), TALLY_BAD_INPUT, "no slices");
  assert_refused(plan_on("cooccurrence", "", WITH(stack, slices, -1)), TALLY_BAD_INPUT, "empty");
  assert_refused(plan_on("cooccurrence", "", WITH(stack, slices, INT64_MAX)), TALLY_TOO_LARGE,
                 "slices");
  assert_refused(plan_on("cooccurrence", "", WITH(stack, slice_stride, INT64_MIN)), TALLY_BAD_INPUT,
                 "outside memory");
  /* A caller from before there were slices. */
  assert_ok(plan_on("texture", "", WITH(stack, size, offsetof(TallyArray, slices))));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  assert_ok(tally_context_open(&context));
  if (!test_is_emulated()) {
    g_test_add_func("/arrays/bad-inputs", test_bad_inputs);
    g_test_add_func("/arrays/bad-outputs", test_bad_outputs);
    g_test_add_func("/arrays/newer-structs", test_newer_structs);
    g_test_add_func("/arrays/encodings", test_encodings);
    g_test_add_func("/arrays/descriptions", test_descriptions);
    g_test_add_data_func("/arrays/holding", NULL, test_holding);
    g_test_add_data_func("/arrays/stacks", NULL, test_stacks);
  }
  test_add_gpu("stacks", "on the GPU", test_stacks);
  test_add_gpu("holding", "on the GPU", test_holding);
  test_add_gpu("wrong-places", NULL, test_wrong_places);
  test_add_gpu("pixels-stay", NULL, test_pixels_stay);
  test_add_gpu("many-labels", NULL, test_many_labels);
  const int status = g_test_run();
  tally_context_close(context);
  return status;
}
