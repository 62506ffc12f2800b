#include "cuda/queue-state.h"

enum { ALIGNMENT = 256, LEAST_SHARED_KB = 16, LAUNCH_MICROSECONDS = 20000 };

typedef struct {
  const void *host;
  size_t size, offset;
} Table;

static int lowered_by(const char *variable, int least, int usual) {
  const char *text = g_getenv(variable);
  guint64 value;
  return text && g_ascii_string_to_unsigned(text, 10, least, usual, &value, NULL) ? (int)value
                                                                                  : usual;
}

void tally_queue_init(TallyQueue *queue, TallyDevice *device, TallyRing *ring,
                      const TallyLauncher *const *launchers) {
  *queue = (TallyQueue){.device = device,
                        .ring = ring,
                        .gpu = device->info,
                        .launchers = launchers,
                        .tables_used = ALIGNMENT,
                        .tables = g_array_new(FALSE, FALSE, sizeof(Table))};
  queue->gpu.shared_bytes =
      1024 * lowered_by("TALLY_CUDA_SHARED_KB", LEAST_SHARED_KB, queue->gpu.shared_bytes / 1024);
  queue->launch_microseconds = lowered_by("TALLY_CUDA_LAUNCH_US", 1, LAUNCH_MICROSECONDS);
}

void tally_queue_clear(TallyQueue *queue) {
  g_array_unref(queue->tables);
  g_clear_error(&queue->error);
}

void tally_queue_begin(TallyQueue *queue, const TallySlot *slot) {
  queue->slot = slot;
  /* So that no address is NULL while there is no memory yet. */
  queue->scratch_used = ALIGNMENT;
}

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
    (void)TALLY_QUEUE_CALL(queue, memset, device, 0, size, queue->stream);
}

void *tally_queue_zeros(TallyQueue *queue, size_t size) {
  void *memory = tally_queue_scratch(queue, size);
  tally_queue_zero(queue, memory, size);
  return memory;
}

void tally_queue_copy(TallyQueue *queue, void *to, const void *from, size_t size) {
  if (queue->slot)
    (void)TALLY_QUEUE_CALL(queue, memcpy_on_device, to, from, size, queue->stream);
}

void tally_queue_read(TallyQueue *queue, void *host, const void *device, size_t size) {
  memset(host, 0, size);
  /* Through the slot's pinned memory: a copy that failed midway might otherwise land on a dead
   * stack. */
  g_assert(size <= TALLY_READ_BYTES);
  void *landing =
      queue->slot ? (char *)queue->slot->pinned.memory + queue->slot->pinned.size - TALLY_READ_BYTES
                  : NULL;
  if (landing && TALLY_QUEUE_CALL(queue, memcpy_to_host, landing, device, size, queue->stream) &&
      TALLY_QUEUE_CALL(queue, stream_synchronize, queue->stream))
    memcpy(host, landing, size);
}

void tally_queue_launch(TallyQueue *queue, const void *module, const char *kernel, TallyGrid grid,
                        const void *arguments) {
  if (queue->error || grid.blocks_x == 0)
    return;
  CUfunction function = tally_device_function(queue->device, module, kernel, &queue->error);
  void *parameters[] = {(void *)arguments};
  if (queue->slot)
    (void)TALLY_QUEUE_CALL(queue, launch_kernel, function, grid.blocks_x, MAX(grid.blocks_y, 1),
                           MAX(grid.blocks_z, 1), grid.threads, 1, 1, (unsigned)grid.shared_bytes,
                           queue->stream, parameters, NULL);
}

void tally_queue_upload_tables(TallyQueue *queue) {
  for (; queue->tables_uploaded < queue->tables->len; queue->tables_uploaded++) {
    const Table *table = &g_array_index(queue->tables, Table, queue->tables_uploaded);
    (void)TALLY_QUEUE_CALL(queue, memcpy_to_device, address(&queue->ring->tables, table->offset),
                           table->host, table->size, queue->stream);
  }
}

static const TallyLauncher *find_launcher(const TallyQueue *queue, const char *name) {
  for (const TallyLauncher *const *list = queue->launchers; *list; list++)
    for (const TallyLauncher *launcher = *list; launcher->name; launcher++)
      if (g_str_equal(launcher->name, name))
        return launcher;
  g_assert_not_reached();
}

void tally_queue_run(TallyQueue *queue, const char *launcher, const void *plan,
                     const TallyTile *tile) {
  find_launcher(queue, launcher)->launch(queue, plan, tile);
}

const void *tally_queue_pixels(TallyQueue *queue, const TallySource *source, TallyRect rect) {
  return source ? find_launcher(queue, source->gpu_reader)->read(queue, source, rect) : NULL;
}
