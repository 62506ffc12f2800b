#include "tests/library/scene.h"

#include "common/filters.h"
#include "tests/golden/inputs.h"
#include "tests/support/tones.h"

static void *keep(Arrays *arrays, void *memory) {
  if (!arrays->memory)
    arrays->memory = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(arrays->memory, memory);
  return memory;
}

size_t array_sample_size(const TallyArray *array) {
  return tally_type_size((TallySampleType)array->type);
}

void *array_sample(const TallyArray *array, int64_t x, int64_t y, int64_t band) {
  return (char *)array->data + y * array->row_stride + x * array->column_stride +
         band * array->band_stride;
}

TallyArray *arrays_add(Arrays *arrays, const char *name, TallyType type, int64_t rows,
                       int64_t columns, int64_t bands, gboolean strided) {
  g_assert_cmpint(arrays->count, <, SCENE_MOST_ARRAYS);
  TallyArray *array = &arrays->arrays[arrays->count];
  *array =
      (TallyArray){sizeof *array, .rows = rows, .columns = columns, .bands = bands, .type = type};
  const int64_t sample = (int64_t)array_sample_size(array), pitch = columns + (strided ? 3 : 0);
  array->data = keep(arrays, g_malloc0(rows * pitch * bands * sample));
  array->band_stride = strided ? rows * pitch * sample : sample;
  array->column_stride = strided ? sample : bands * sample;
  array->row_stride = pitch * array->column_stride;
  if (strided) {
    array->data = array_sample(array, 0, rows - 1, 0);
    array->row_stride *= -1;
  }
  arrays->named[arrays->count++] = (TallyNamedArray){keep(arrays, g_strdup(name)), array};
  return array;
}

void arrays_clear(Arrays *arrays) {
  g_clear_pointer(&arrays->memory, g_ptr_array_unref);
  arrays->count = 0;
}

gboolean array_holds(const TallyArray *whole, int64_t x, int64_t y, const TallyArray *part) {
  gboolean same = whole->type == part->type && whole->bands == part->bands &&
                  x + part->columns <= whole->columns && y + part->rows <= whole->rows;
  for (int64_t i = 0; same && i < part->rows * part->columns; i++)
    for (int64_t band = 0; band < part->bands; band++)
      same &= memcmp(array_sample(part, i % part->columns, i / part->columns, band),
                     array_sample(whole, x + i % part->columns, y + i / part->columns, band),
                     array_sample_size(part)) == 0;
  return same;
}

static void set_encoding(Arrays *arrays, TallyArray *array, const TallyImageInfo *info) {
  array->premultiplied = info->premultiplied;
  if (!info->tone)
    return;
  const size_t steps = TALLY_TONE_STEPS + 1;
  float *table = keep(arrays, g_new(float, 3 * steps));
  for (size_t colour = 0; colour < 3; colour++)
    test_tone_lights((TestTone)(info->tone - test_tone(0)), (int)colour, table + colour * steps);
  array->encoding = TALLY_ENCODED_BY_TABLE;
  array->table = table;
  array->table_steps = (int)steps;
  array->table_curves = 3;
}

static void add_input(Scene *scene, const char *name, const char *picture, int copies) {
  g_autoptr(TallySource) source = test_golden_input_new(picture);
  const TallyImageInfo *info = &source->info;
  const size_t row = tally_pixel_size(info) * info->width;
  TallyArray *array =
      arrays_add(&scene->inputs, name, (TallyType)info->type, (int64_t)info->height * copies,
                 (int64_t)info->width * copies, info->bands, FALSE);
  for (int y = 0; y < array->rows; y++)
    for (int64_t copy = 0; copy < copies; copy++)
      memcpy(array_sample(array, copy * info->width, y, 0),
             (const char *)source->pixels + y % info->height * row, row);
  set_encoding(&scene->inputs, array, info);
}

Scene *scene_new(const TestGolden *row, int copies) {
  Scene *scene = g_new0(Scene, 1);
  scene->filter = row->filter;
  scene->title = g_strjoin(" ", row->filter, row->input, row->options, NULL);
  add_input(scene, "image", row->input, copies);
  g_autoptr(TallyOptions) known = test_options_new(row->filter, " ");
  g_auto(GStrv) words = tally_options_split(row->options, NULL);
  GString *options = g_string_new(NULL);
  for (char **word = words; *word; word++) {
    g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
    const TallyParamType type = tally_options_find(known, parts[0], NULL)->type;
    if (type == TALLY_PARAM_MAP)
      add_input(scene, parts[0], parts[1], copies);
    else if (type != TALLY_PARAM_OUTPUT)
      g_string_append_printf(options, "%s ", *word);
  }
  scene->options = g_string_free(options, FALSE);
  return scene;
}

void scene_free(Scene *scene) {
  arrays_clear(&scene->inputs);
  g_free(scene->options);
  g_free(scene->title);
  g_free(scene);
}

const TestGolden *scene_row_of(const char *filter) {
  const TestGolden *row = test_goldens;
  while (!g_str_equal(row->filter, filter))
    row++;
  return row;
}

TallyStatus scene_plan(const Scene *scene, TallyContext *context, const char *more_options,
                       TallyPlan **plan) {
  g_autofree char *options = g_strconcat(scene->options, more_options, NULL);
  return tally_plan_new(context, scene->filter, options, scene->inputs.named, scene->inputs.count,
                        NULL, plan);
}

int64_t integer_field(const TallyValue *fields, const char *name) {
  const TallyValue *field = tally_value_field(fields, name);
  g_assert_true(field && field->kind == TALLY_INTEGER);
  return field->as.integer;
}

void result_prepare(Result *result, const TallyPlan *plan, const TallyRegion *region,
                    gboolean strided) {
  g_autoptr(TallyValue) outputs = NULL;
  assert_ok(tally_plan_outputs(plan, region, &outputs));
  for (const TallyValue *output = outputs->as.items; output < outputs->as.items + outputs->count;
       output++)
    arrays_add(&result->outputs, tally_value_field(output, "name")->as.text,
               (TallyType)integer_field(output, "type"), integer_field(output, "rows"),
               integer_field(output, "columns"), integer_field(output, "bands"), strided);
}

void result_run(Result *result, const TallyPlan *plan, const TallyRegion *region,
                const TallyControl *control) {
  g_autoptr(TallyValue) report = NULL;
  result->status =
      tally_plan_run(plan, region, result->outputs.named, result->outputs.count, control, &report);
  g_assert_cmpint(report != NULL, ==, result->status == TALLY_OK);
  tally_free(result->report);
  result->report = tally_value_json(report);
}

void result_of_scene(Result *result, const Scene *scene, TallyContext *context,
                     const char *more_options) {
  g_autoptr(TallyPlan) plan = NULL;
  assert_ok(scene_plan(scene, context, more_options, &plan));
  result_prepare(result, plan, NULL, FALSE);
  result_run(result, plan, NULL, NULL);
  assert_ok(result->status);
}

gboolean results_agree(const Result *a, const Result *b) {
  gboolean same = a->outputs.count == b->outputs.count && g_strcmp0(a->report, b->report) == 0;
  for (int i = 0; same && i < a->outputs.count; i++)
    same = array_holds(&a->outputs.arrays[i], 0, 0, &b->outputs.arrays[i]);
  return same;
}

void result_clear(Result *result) {
  arrays_clear(&result->outputs);
  g_clear_pointer(&result->report, tally_free);
}
