#include "tests/support/on-gpu.h"

#include "common/engine/transfer.h"

/* Exactly as large as its samples, so that the sanitizers see anything that passes its end. */
typedef struct {
  TallyAccelerator *gpu;
  void *memory;
  TallyLayout layout;
  TallySink sink;
  TallySource *source;
  TallySink *destination; /* on the host, for an output */
} GpuArray;

typedef struct {
  TallyJob *job;
  gboolean strided;
  GPtrArray *arrays;
} Residence;

static void free_array(void *data) {
  GpuArray *array = data;
  array->gpu->release(array->gpu, 0, array->memory);
  tally_source_free(array->source);
  g_free(array);
}

static GpuArray *new_array(const Residence *residence, const TallyImageInfo *info,
                           gboolean planar) {
  const size_t sample = tally_type_size(info->type),
               pixels = tally_rect_area(tally_image_bounds(info));
  GpuArray *array = g_new0(GpuArray, 1);
  array->gpu = tally_engine_accelerator(residence->job->engine);
  array->memory = array->gpu->allocate(array->gpu, 0, pixels * sample * info->bands, NULL);
  g_assert_nonnull(array->memory);
  planar |= residence->strided;
  array->layout =
      tally_interleaved_layout(array->memory, info->width, planar ? 1 : info->bands, sample);
  if (planar)
    array->layout.band = (ptrdiff_t)(pixels * sample);
  if (residence->strided) {
    array->layout = tally_layout_from(array->layout, 0, info->height - 1, 0);
    array->layout.row *= -1;
  }
  array->sink = tally_layout_sink(&array->layout, TRUE);
  array->source = tally_layout_source_new(info, &array->layout, TRUE);
  g_ptr_array_add(residence->arrays, array);
  return array;
}

static void copy(const Residence *residence, TallySource *source, TallySink *sink) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TallyJob) job = tally_job_new(residence->job->engine, residence->job->options, source);
  job->arrays.has_stream = TRUE;
  tally_job_copy(job, source, job->region, sink, &error);
  g_assert_no_error(error);
}

static TallySource *upload(const Residence *residence, TallySource *source) {
  GpuArray *array = new_array(residence, &source->info, FALSE);
  copy(residence, source, &array->sink);
  return array->source;
}

static TallySink *divert(void *context, const TallyOutputInfo *info, TallySink *raster) {
  GpuArray *array = new_array(context, &info->image, info->kind != TALLY_OUTPUT_PICTURE);
  array->destination = raster;
  return &array->sink;
}

void test_outcome_run_on_gpu(TestOutcome *outcome, TallyJob *job, gboolean strided) {
  g_autoptr(GPtrArray) arrays = g_ptr_array_new_with_free_func(free_array);
  Residence residence = {job, strided, arrays};
  job->source = upload(&residence, job->source);
  job->arrays.has_stream = TRUE;
  GHashTableIter maps;
  g_hash_table_iter_init(&maps, job->maps);
  for (void *map; g_hash_table_iter_next(&maps, NULL, &map);)
    g_hash_table_iter_replace(&maps, tally_source_borrow(upload(&residence, map)));
  outcome->divert = divert;
  outcome->divert_context = &residence;
  test_outcome_run(outcome, job);
  outcome->divert = NULL;
  outcome->divert_context = NULL;
  for (guint i = 0; !outcome->error && i < arrays->len; i++) {
    const GpuArray *array = arrays->pdata[i];
    if (array->destination)
      copy(&residence, array->source, array->destination);
  }
}
