/* Tally's filters as a C library. docs/reference/library.md is its manual.
 *
 * Any function may be called from any thread. One that fails returns the kind of failure, and
 * tally_error_message() then names the cause.
 *
 * A struct that begins with `size` may gain members at its end. Set `size` to its sizeof, and
 * whatever you do not use to zero. Enumerations may gain values too. */
#ifndef TALLY_H
#define TALLY_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  TALLY_OK,
  TALLY_BAD_OPTION,
  TALLY_BAD_INPUT, /* an array, region or struct is wrong, or does not suit the options */
  TALLY_TOO_LARGE, /* past a stated limit */
  TALLY_NO_MEMORY, /* on the host or the GPU, or under the `memory` option */
  TALLY_NO_GPU,
  TALLY_GPU_FAILED,
  TALLY_CANCELLED
} TallyStatus;

/* Of this thread's last failure, in UTF-8. It lasts until that thread's next. */
const char *tally_error_message(void);

/* Of the library that is loaded, such as "0.1.0". */
const char *tally_version(void);

/* Values: reports and descriptions are trees of these. */

typedef enum {
  TALLY_NOTHING,
  TALLY_BOOLEAN,
  TALLY_INTEGER,
  TALLY_NUMBER, /* always finite */
  TALLY_TEXT,
  TALLY_LIST,
  TALLY_FIELDS /* a list whose items have names */
} TallyValueKind;

typedef struct TallyValue {
  TallyValueKind kind;
  uint32_t count;   /* of items */
  const char *name; /* of a field, or NULL */
  union {
    int64_t integer; /* or a boolean's 0 or 1 */
    double number;
    const char *text;
    const struct TallyValue *items;
  } as;
} TallyValue;

/* NULL if there is no such field, or if `fields` is NULL. */
const TallyValue *tally_value_field(const TallyValue *fields, const char *name);

/* One line of JSON, or NULL if memory is short. */
char *tally_value_json(const TallyValue *value);

/* Frees a whole tree, or a line of JSON. */
void tally_free(void *tree_or_json);

/* A list of the filters, each with its options. */
TallyStatus tally_describe_filters(TallyValue **filters);

/* A list of the CPU and each GPU. This loads NVIDIA's driver, if there is one. */
TallyStatus tally_describe_devices(TallyValue **devices);

/* Contexts hold threads and GPUs between calls. */

typedef struct TallyContext TallyContext;

TallyStatus tally_context_open(TallyContext **context);

/* Its threads end and its GPUs are given back once its plans and held arrays are freed too. */
void tally_context_close(TallyContext *context);

/* Arrays */

typedef enum {
  TALLY_UINT8,
  TALLY_INT8,
  TALLY_UINT16,
  TALLY_INT16,
  TALLY_UINT32,
  TALLY_INT32,
  TALLY_FLOAT32,
  TALLY_FLOAT64
} TallyType;

typedef enum {
  TALLY_ENCODED_BY_TYPE, /* integers are sRGB, and floats linear */
  TALLY_ENCODED_LINEAR,
  TALLY_ENCODED_SRGB,
  TALLY_ENCODED_BY_TABLE
} TallyEncoding;

typedef enum { TALLY_ON_HOST, TALLY_ON_GPU } TallyLocation;

/* One to four bands are grey, grey and alpha, RGB and RGBA. More have no colour meaning. */
typedef struct {
  size_t size;
  void *data; /* the first band of the top left pixel */
  int64_t rows, columns, bands;
  int64_t row_stride, column_stride, band_stride; /* in bytes; they may be negative or padded */
  TallyType type;
  TallyLocation location;
  int gpu;           /* CUDA's number for it */
  int premultiplied; /* float colours are already multiplied by alpha */
  TallyEncoding encoding;
  /* The light at even steps from black to white, on the host: one curve, or one for each colour. */
  int table_steps, table_curves;
  const float *table;
  /* For an input of a filter that has the `stack` option. 0 slices are a plain picture. */
  int64_t slices, slice_stride;
} TallyArray;

typedef struct {
  const char *name;
  const TallyArray *array;
} TallyNamedArray;

/* In the pixels of the input `image`. NULL stands for all of it, or for the `region` option. */
typedef struct {
  int64_t x, y, width, height;
} TallyRegion;

typedef struct TallyPlan TallyPlan;

/* How one call runs. NULL will do. */
typedef struct {
  size_t size;
  void *stream; /* the CUDA stream for arrays on a GPU. A call returns once its work is done */
  /* Called on the calling thread, now and then, with 0 to 1. Anything but 0 cancels the call. */
  int (*progress)(void *user, double fraction);
  void *user;
  /* For planning: a plan whose inputs have not changed since. If they are this one's too, what it
   * has made of them is not made again. It may be freed afterwards. */
  const TallyPlan *earlier;
  /* Called on the calling thread as soon as the call is expected to take a minute or more, with the
   * seconds that are left; again if that proves far off. Anything but 0 cancels the call. */
  int (*forecast)(void *user, double seconds);
} TallyControl;

/* Copies an array into memory of the library's own, packed row by row. */
TallyStatus tally_array_hold(TallyContext *context, const TallyArray *array, TallyLocation location,
                             int gpu, const TallyControl *control, const TallyArray **held);

/* Copies `patch` into a held array, with its top left pixel at x,y. */
TallyStatus tally_array_update(const TallyArray *held, int64_t x, int64_t y,
                               const TallyArray *patch, const TallyControl *control);

void tally_array_release(const TallyArray *held);

/* Plans */

/* Checks `options`, such as "radius=12 blades=6", surveys the inputs and builds tables. One input
 * is named "image", and maps as their options are. Their samples must outlive the plan. */
TallyStatus tally_plan_new(TallyContext *context, const char *filter, const char *options,
                           const TallyNamedArray *inputs, int input_count,
                           const TallyControl *control, TallyPlan **plan);

void tally_plan_free(TallyPlan *plan);

/* A list of what a run on this region can write: each output's name, type and shape. */
TallyStatus tally_plan_outputs(const TallyPlan *plan, const TallyRegion *region,
                               TallyValue **outputs);

/* The pixels that a run on this region reads. */
TallyStatus tally_plan_needs(const TallyPlan *plan, const TallyRegion *region, TallyRegion *needed);

/* Fills the outputs that are given. Unless `report` is NULL, it gets a list of records. Threads may
 * run one plan at once. */
TallyStatus tally_plan_run(const TallyPlan *plan, const TallyRegion *region,
                           const TallyNamedArray *outputs, int output_count,
                           const TallyControl *control, TallyValue **report);

#ifdef __cplusplus
}
#endif

#endif
