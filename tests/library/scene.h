/* A filter, its options and its inputs, as a caller of the library has them. */
#pragma once

#include "include/tally.h"
#include "tests/golden/golden.h"

enum { SCENE_MOST_ARRAYS = 5 };

/* Arrays by name. It owns their samples. */
typedef struct {
  int count;
  TallyNamedArray named[SCENE_MOST_ARRAYS];
  TallyArray arrays[SCENE_MOST_ARRAYS];
  GPtrArray *memory;
} Arrays;

typedef struct {
  const char *filter;
  char *options, *title;
  Arrays inputs; /* the image first */
} Scene;

typedef struct {
  TallyStatus status;
  Arrays outputs;
  char *report; /* JSON */
} Result;

#define assert_ok(call)                                                                            \
  do {                                                                                             \
    if ((call) != TALLY_OK)                                                                        \
      g_error("%s", tally_error_message());                                                        \
  } while (0)

/* A row of the digests, each of whose pictures is repeated `copies` times across and down. */
Scene *scene_new(const TestGolden *row, int copies);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* A filter's first row. */
const TestGolden *scene_row_of(const char *filter);

/* A zeroed array of exactly this size. With `strided` it is planar, padded and upside down. */
TallyArray *arrays_add(Arrays *arrays, const char *name, TallyType type, int64_t rows,
                       int64_t columns, int64_t bands, gboolean strided);
void arrays_clear(Arrays *arrays);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arrays, arrays_clear)

void *array_sample(const TallyArray *array, int64_t x, int64_t y, int64_t band);
size_t array_sample_size(const TallyArray *array);

/* Whether `part` is the same as `whole` from x,y on. */
gboolean array_holds(const TallyArray *whole, int64_t x, int64_t y, const TallyArray *part);

TallyStatus scene_plan(const Scene *scene, TallyContext *context, const char *more_options,
                       TallyPlan **plan);

/* Adds an array for each output of a region. */
void result_prepare(Result *result, const TallyPlan *plan, const TallyRegion *region,
                    gboolean strided);
void result_run(Result *result, const TallyPlan *plan, const TallyRegion *region,
                const TallyControl *control);

/* Plans, prepares and runs, all of which must succeed. */
void result_of_scene(Result *result, const Scene *scene, TallyContext *context,
                     const char *more_options);

gboolean results_agree(const Result *a, const Result *b);
void result_clear(Result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

int64_t integer_field(const TallyValue *fields, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyContext, tally_context_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyPlan, tally_plan_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyValue, tally_free)
