#include "common/public/arrays.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/engine/job.h"
#include "common/image/stack.h"
#include "common/image/tone.h"
#include "common/public/status.h"

#define FIRST_ARRAY_SIZE (offsetof(TallyArray, table) + sizeof(const float *))
/* Beyond any address space, and far enough below 2⁶³ for sums of three. */
#define LONGEST_SPAN (INT64_C(1) << 56)

enum { MOST_BANDS = 65535, AXES = 4 };

G_STATIC_ASSERT((int)TALLY_UINT8 == TALLY_U8 && (int)TALLY_UINT16 == TALLY_U16 &&
                (int)TALLY_UINT32 == TALLY_U32 && (int)TALLY_FLOAT64 == TALLY_F64);

static gboolean check_enum(const char *member, int value, int last, GError **error) {
  return (value >= 0 && value <= last) ||
         tally_fail(error, TALLY_ERROR_INPUT, _("%s cannot be %d"), member, value);
}

gboolean tally_check_location(TallyLocation location, int gpu, GError **error) {
  return check_enum("location", (int)location, TALLY_ON_GPU, error) &&
         (location == TALLY_ON_HOST || check_enum("gpu", gpu, G_MAXINT, error));
}

gboolean tally_check_region(const TallyRegion *region, int64_t width, int64_t height,
                            TallyRect *rect, GError **error) {
  if (region->x < 0 || region->y < 0 || region->width < 1 || region->height < 1 ||
      region->x > width - region->width || region->y > height - region->height)
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("The region is empty, or reaches outside the image of %d×%d pixels"),
                      (int)width, (int)height);
  *rect = (TallyRect){(int)region->x, (int)region->y, (int)region->width, (int)region->height};
  return TRUE;
}

static gboolean check_description(const TallyArray *array, GError **error) {
  if (!check_enum("type", (int)array->type, TALLY_FLOAT64, error) ||
      !tally_check_location(array->location, array->gpu, error) ||
      !check_enum("encoding", (int)array->encoding, TALLY_ENCODED_BY_TABLE, error))
    return FALSE;
  if (array->rows < 1 || array->columns < 1 || array->bands < 1 || array->slices < 0 ||
      !array->data)
    return tally_fail(error, TALLY_ERROR_INPUT, _("The array is empty"));
  if (array->bands > MOST_BANDS)
    return tally_fail(error, TALLY_ERROR_LIMIT, _("The array has more than %d bands"), MOST_BANDS);
  if (array->slices > TALLY_MAX_SIDE)
    return tally_fail(error, TALLY_ERROR_LIMIT, _("The array has more than %d slices"),
                      TALLY_MAX_SIDE);
  if (array->premultiplied &&
      (array->type < TALLY_FLOAT32 || (array->bands != 2 && array->bands != 4)))
    return tally_fail(error, TALLY_ERROR_INPUT, _("Only floats with alpha can be premultiplied"));
  if (array->encoding == TALLY_ENCODED_BY_TABLE &&
      (!array->table || array->table_steps < 2 ||
       (array->table_curves != 1 && array->table_curves != 3)))
    return tally_fail(error, TALLY_ERROR_INPUT,
                      _("A table needs one curve or three, each of two steps or more"));
  return tally_check_image_size(array->columns, array->rows, error);
}

static TallyImageInfo info_of(const TallyArray *array) {
  TallyImageInfo info = (array->bands <= 4 ? tally_picture_info : tally_raster_info)(
      (int)array->columns, (int)array->rows, (int)array->bands, (TallySampleType)array->type);
  if (array->encoding != TALLY_ENCODED_BY_TYPE)
    info.linear = array->encoding == TALLY_ENCODED_LINEAR;
  info.premultiplied = array->premultiplied != 0;
  return info;
}

/* The stride of an axis of length 1 means nothing, and so becomes that of a packed array. */
static TallyLayout layout_of(const TallyArray *array) {
  const ptrdiff_t sample = (ptrdiff_t)tally_type_size((TallySampleType)array->type);
  const TallyLayout packed =
      tally_interleaved_layout(array->data, (int)array->columns, (int)array->bands, sample);
  return (TallyLayout){array->data, array->rows > 1 ? array->row_stride : packed.row,
                       array->columns > 1 ? array->column_stride : packed.pixel,
                       array->bands > 1 ? array->band_stride : packed.band, packed.sample_size};
}

typedef struct {
  int64_t length, stride;
} Axis;

static void list_axes(const TallyCheckedArray *array, Axis axes[AXES]) {
  axes[0] = (Axis){array->info.bands, array->layout.band};
  axes[1] = (Axis){array->info.width, array->layout.pixel};
  axes[2] = (Axis){array->info.height, array->layout.row};
  axes[3] = (Axis){MAX(array->given.slices, 1), array->given.slice_stride};
}

static gboolean find_extent(TallyCheckedArray *array, GError **error) {
  const int sample = array->layout.sample_size;
  const uintptr_t corner = (uintptr_t)array->layout.corner;
  int64_t before = 0, after = sample - 1;
  Axis axes[AXES];
  list_axes(array, axes);
  for (const Axis *axis = axes; axis < axes + AXES; axis++) {
    if (corner % sample != 0 || axis->stride % sample != 0)
      return tally_fail(error, TALLY_ERROR_INPUT,
                        _("The array's address and strides must be multiples of %d bytes"), sample);
    if (axis->stride > LONGEST_SPAN / axis->length || axis->stride < -LONGEST_SPAN / axis->length)
      return tally_fail(error, TALLY_ERROR_INPUT, _("The array's strides reach outside memory"));
    *(axis->stride < 0 ? &before : &after) += ABS(axis->stride) * (axis->length - 1);
  }
  if ((uint64_t)before >= corner)
    return tally_fail(error, TALLY_ERROR_INPUT, _("The array's strides reach outside memory"));
  array->first_byte = array->layout.corner - before;
  array->last_byte = array->layout.corner + after;
  return TRUE;
}

/* A kernel that followed a wrong address would end every use of the GPU in the process. */
static gboolean check_owner(TallyEngine *engine, const TallyCheckedArray *array, GError **error) {
  TallyAccelerator *gpu = tally_engine_accelerator(engine);
  gboolean owned;
  return gpu->owns(gpu, array->given.gpu, array->first_byte, array->last_byte, &owned, error) &&
         (owned ||
          tally_fail(error, TALLY_ERROR_INPUT, _("The array does not lie in the memory of cuda:%d"),
                     array->given.gpu));
}

gboolean tally_check_array(TallyEngine *engine, const TallyArray *array, const char *name,
                           TallyCheckedArray *checked, GError **error) {
  if (!tally_require(array, name, error))
    return FALSE;
  TallyArray *given = &checked->given;
  if (tally_read_struct(given, sizeof *given, array, FIRST_ARRAY_SIZE, error) &&
      check_description(given, error)) {
    given->slice_stride = given->slices > 1 ? given->slice_stride : 0;
    checked->info = info_of(given);
    checked->layout = layout_of(given);
    checked->on_gpu = given->location == TALLY_ON_GPU;
    if (find_extent(checked, error) && (!checked->on_gpu || check_owner(engine, checked, error)))
      return TRUE;
  }
  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

static int compare_strides(const void *a, const void *b) {
  const int64_t first = ABS(((const Axis *)a)->stride), second = ABS(((const Axis *)b)->stride);
  return (first > second) - (first < second);
}

gboolean tally_check_no_slices(const TallyCheckedArray *array, const char *name, GError **error) {
  return array->given.slices == 0 ||
         tally_fail(error, TALLY_ERROR_INPUT, _("%s: it must be one picture, with no slices"),
                    name);
}

gboolean tally_check_writable(const TallyCheckedArray *array, const char *name, GError **error) {
  if (!tally_check_no_slices(array, name, error))
    return FALSE;
  Axis axes[AXES];
  list_axes(array, axes);
  qsort(axes, AXES, sizeof *axes, compare_strides);
  int64_t span = array->layout.sample_size;
  for (const Axis *axis = axes; axis < axes + AXES; axis++) {
    if (axis->length > 1 && ABS(axis->stride) < span)
      return tally_fail(error, TALLY_ERROR_INPUT, _("%s: the array's samples overlap each other"),
                        name);
    span += ABS(axis->stride) * (axis->length - 1);
  }
  return TRUE;
}

gboolean tally_arrays_overlap(const TallyCheckedArray *a, const TallyCheckedArray *b) {
  return (uintptr_t)a->first_byte <= (uintptr_t)b->last_byte &&
         (uintptr_t)b->first_byte <= (uintptr_t)a->last_byte;
}

static gboolean read_curve(const float *table, int steps, TallyToneCurve *curve) {
  for (int step = 0; step <= TALLY_TONE_STEPS; step++) {
    const double place = (double)step * (steps - 1) / TALLY_TONE_STEPS;
    const int below = MIN((int)place, steps - 2);
    curve->lights[step] =
        (float)(table[below] + (place - below) * ((double)table[below + 1] - table[below]));
  }
  return tally_tone_curve_finish(curve);
}

static const TallyTone *read_tone(const TallyArray *array, GPtrArray *tones, GError **error) {
  TallyTone *tone = tally_allocate(1, sizeof *tone, error);
  if (!tone)
    return NULL;
  g_ptr_array_add(tones, tone);
  for (size_t colour = 0; colour < 3; colour++) {
    const size_t curve = array->table_curves > 1 && array->bands >= 3 ? colour : 0;
    if (!read_curve(array->table + curve * array->table_steps, array->table_steps,
                    &tone->curves[colour])) {
      tally_set_error(error, TALLY_ERROR_INPUT, _("The table must rise from black to white"));
      return NULL;
    }
  }
  return tone;
}

TallySource *tally_array_source_new(const TallyCheckedArray *array, GPtrArray *tones,
                                    GError **error) {
  TallyImageInfo info = array->info;
  if (array->given.encoding == TALLY_ENCODED_BY_TABLE &&
      !(info.tone = read_tone(&array->given, tones, error)))
    return NULL;
  if (array->given.slices > 0)
    return tally_array_stack_new(&info, &array->layout, (int)array->given.slices,
                                 array->given.slice_stride, array->on_gpu);
  return tally_layout_source_new(&info, &array->layout, array->on_gpu);
}
