#include "cuda/executor.h"

enum { ALIGNMENT = 256, LEAST_SHARED_KB = 16, READ_BYTES = 64, LAUNCH_MICROSECONDS = 20000 };

typedef struct {
  const void *host;
  size_t size, offset;
} Table;

struct TallyQueue {
  TallyExecutor executor;
  TallyDevice *device;
  TallyGpuInfo gpu;
  int launch_microseconds;
  const TallyStage *stage;
  const TallyLauncher *launcher;
  TallyRing *ring;
  const TallySlot *slot; /* NULL while a launcher is only being measured */
  const TallySlot *previous;
  size_t scratch_used, tables_used;
  GArray *tables;
  guint tables_uploaded;
  GError *error;
};

#define CALL(queue, ...)                                                                           \
  (!(queue)->error && TALLY_CUDA((queue)->device->driver, &(queue)->error, __VA_ARGS__))

static void *address(const TallyBuffer *buffer, size_t offset) {
  return (void *)((uintptr_t)buffer->memory + offset);
}

const TallyGpuInfo *tally_queue_gpu(const TallyQueue *queue) {
  return &queue->gpu;
}

int tally_queue_series(const TallyQueue *queue, double nanoseconds, int count) {
  return (int)MAX(1, MIN(1e3 * queue->launch_microseconds / MAX(nanoseconds, 1e-3), count));
}

int tally_queue_share(const TallyQueue *queue, double nanoseconds, int count) {
  return tally_queue_series(queue, nanoseconds / queue->gpu.multiprocessors, count);
}

void *tally_queue_scratch(TallyQueue *queue, size_t size) {
  const size_t offset = queue->scratch_used;
  queue->scratch_used += tally_round_up(size, ALIGNMENT);
  return address(&queue->ring->scratch, offset);
}

const void *tally_queue_table(TallyQueue *queue, const void *host, size_t size) {
  if (!host)
    return NULL;
  guint i = 0;
  while (i < queue->tables->len && g_array_index(queue->tables, Table, i).host != host)
    i++;
  if (i == queue->tables->len) {
    g_array_append_vals(queue->tables, &(Table){host, size, queue->tables_used}, 1);
    queue->tables_used += tally_round_up(size, ALIGNMENT);
  }
  return address(&queue->ring->tables, g_array_index(queue->tables, Table, i).offset);
}

void tally_queue_zero(TallyQueue *queue, void *device, size_t size) {
  if (queue->slot)
    (void)CALL(queue, memset, device, 0, size, queue->slot->stream);
}

void *tally_queue_zeros(TallyQueue *queue, size_t size) {
  void *memory = tally_queue_scratch(queue, size);
  tally_queue_zero(queue, memory, size);
  return memory;
}

void tally_queue_copy(TallyQueue *queue, void *to, const void *from, size_t size) {
  if (queue->slot)
    (void)CALL(queue, memcpy_on_device, to, from, size, queue->slot->stream);
}

void tally_queue_read(TallyQueue *queue, void *host, const void *device, size_t size) {
  memset(host, 0, size);
  /* Through the slot's pinned memory: a copy that failed midway might otherwise land on a dead
   * stack. */
  g_assert(size <= READ_BYTES);
  void *landing = queue->slot
                      ? (char *)queue->slot->pinned.memory + queue->slot->pinned.size - READ_BYTES
                      : NULL;
  if (landing && CALL(queue, memcpy_to_host, landing, device, size, queue->slot->stream) &&
      CALL(queue, stream_synchronize, queue->slot->stream))
    memcpy(host, landing, size);
}

void tally_queue_launch(TallyQueue *queue, const char *kernel, TallyGrid grid,
                        const void *arguments) {
  if (queue->error || grid.blocks_x == 0)
    return;
  CUfunction function =
      tally_device_function(queue->device, queue->launcher->image, kernel, &queue->error);
  void *parameters[] = {(void *)arguments};
  if (queue->slot)
    (void)CALL(queue, launch_kernel, function, grid.blocks_x, MAX(grid.blocks_y, 1),
               MAX(grid.blocks_z, 1), grid.threads, 1, 1, (unsigned)grid.shared_bytes,
               queue->slot->stream, parameters, NULL);
}

static gboolean report(const TallyQueue *queue, GError **error) {
  if (queue->error)
    g_propagate_error(error, g_error_copy(queue->error));
  return !queue->error;
}

static void run_launcher(TallyQueue *queue, const TallySlot *slot, const TallyTile *on_device) {
  queue->slot = slot;
  queue->scratch_used = 0;
  queue->launcher->launch(queue, queue->stage->plan, on_device);
}

static gboolean reserve_shared_buffers(TallyQueue *queue) {
  TallyRing *ring = queue->ring;
  if (queue->error ||
      (queue->scratch_used <= ring->scratch.size && queue->tables_used <= ring->tables.size))
    return !queue->error;
  queue->tables_uploaded = 0;
  return tally_ring_wait(queue->device, ring, &queue->error) &&
         tally_reserve_on_device(queue->device, &ring->scratch, queue->scratch_used,
                                 &queue->error) &&
         tally_reserve_on_device(queue->device, &ring->tables, queue->tables_used, &queue->error);
}

static void upload(TallyQueue *queue, const TallySlot *slot, const TallyTile *tile,
                   const TallyTile *on_device) {
  for (; queue->tables_uploaded < queue->tables->len; queue->tables_uploaded++) {
    const Table *table = &g_array_index(queue->tables, Table, queue->tables_uploaded);
    (void)CALL(queue, memcpy_to_device, address(&queue->ring->tables, table->offset), table->host,
               table->size, slot->stream);
  }
  /* The inputs lie together before the result. */
  const size_t size = (size_t)((const char *)tile->result - (const char *)tile->inputs[0]);
  (void)CALL(queue, memcpy_to_device, (void *)on_device->inputs[0], tile->inputs[0], size,
             slot->stream);
}

static gboolean prepare(TallyExecutor *executor, int index, TallyTile *tile, GError **error) {
  TallyQueue *queue = (TallyQueue *)executor;
  TallySlot *slot = &queue->ring->slots[index];
  const size_t size = tally_tile_place(queue->stage, tile, NULL);
  if (tally_reserve_pinned(queue->device, &slot->pinned, size + READ_BYTES, &queue->error) &&
      tally_reserve_on_device(queue->device, &slot->on_device, size, &queue->error))
    tally_tile_place(queue->stage, tile, slot->pinned.memory);
  return report(queue, error);
}

static gboolean submit(TallyExecutor *executor, int index, const TallyTile *tile, GError **error) {
  TallyQueue *queue = (TallyQueue *)executor;
  const TallySlot *slot = &queue->ring->slots[index];
  TallyTile on_device = *tile;
  tally_tile_place(queue->stage, &on_device, slot->on_device.memory);
  run_launcher(queue, NULL, &on_device);
  if (!reserve_shared_buffers(queue))
    return report(queue, error);

  upload(queue, slot, tile, &on_device);
  if (queue->previous)
    (void)CALL(queue, stream_wait_event, slot->stream, queue->previous->computed, 0);
  queue->previous = slot;
  (void)CALL(queue, event_record, slot->started, slot->stream);
  run_launcher(queue, slot, &on_device);
  (void)CALL(queue, event_record, slot->computed, slot->stream);
  (void)CALL(queue, memcpy_to_host, tile->result, on_device.result,
             tally_tile_size(queue->stage->result, tile), slot->stream);
  return report(queue, error);
}

static gboolean wait_for_tile(TallyExecutor *executor, int index, GError **error) {
  TallyQueue *queue = (TallyQueue *)executor;
  const TallySlot *slot = &queue->ring->slots[index];
  float milliseconds = 0;
  if (CALL(queue, stream_synchronize, slot->stream) &&
      CALL(queue, event_elapsed_time, &milliseconds, slot->started, slot->computed))
    executor->kernel_seconds += milliseconds / 1e3;
  return report(queue, error);
}

static void close_executor(TallyExecutor *executor) {
  TallyQueue *queue = (TallyQueue *)executor;
  tally_device_return_ring(queue->device, queue->ring, !queue->error);
  tally_device_drop(queue->device);
  g_array_unref(queue->tables);
  g_clear_error(&queue->error);
  g_free(queue);
}

static int lowered_by(const char *variable, int least, int usual) {
  const char *text = g_getenv(variable);
  guint64 value;
  return text && g_ascii_string_to_unsigned(text, 10, least, usual, &value, NULL) ? (int)value
                                                                                  : usual;
}

TallyExecutor *tally_cuda_executor_new(TallyDevice *device, const TallyStage *stage,
                                       const TallyLauncher *launcher, GError **error) {
  TallyRing *ring =
      tally_device_enter(device, error) ? tally_device_take_ring(device, error) : NULL;
  if (!ring) {
    tally_device_drop(device);
    return NULL;
  }
  TallyQueue *queue = g_new(TallyQueue, 1);
  *queue = (TallyQueue){
      .executor = {TALLY_MAX_SLOTS, FALSE, device->info.name, 0, prepare, submit, wait_for_tile,
                   close_executor},
      .device = device,
      .gpu = device->info,
      .stage = stage,
      .launcher = launcher,
      .ring = ring,
      .tables = g_array_new(FALSE, FALSE, sizeof(Table)),
  };
  queue->gpu.shared_bytes =
      1024 * lowered_by("TALLY_CUDA_SHARED_KB", LEAST_SHARED_KB, queue->gpu.shared_bytes / 1024);
  queue->launch_microseconds = lowered_by("TALLY_CUDA_LAUNCH_US", 1, LAUNCH_MICROSECONDS);
  return &queue->executor;
}
