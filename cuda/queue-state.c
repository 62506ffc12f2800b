#include "cuda/queue-state.h"

enum { LEAST_SHARED_KB = 16, LAUNCH_MICROSECONDS = 20000 };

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
                        .tables_used = TALLY_DEVICE_ALIGNMENT,
                        .tables = g_array_new(FALSE, FALSE, sizeof(TallyTable))};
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
  queue->scratch_used = TALLY_DEVICE_ALIGNMENT;
}

void tally_queue_upload_tables(TallyQueue *queue) {
  for (; queue->tables_uploaded < queue->tables->len; queue->tables_uploaded++) {
    const TallyTable *table = &g_array_index(queue->tables, TallyTable, queue->tables_uploaded);
    (void)TALLY_QUEUE_CALL(queue, memcpy_to_device,
                           tally_buffer_at(&queue->ring->tables, table->offset), table->host,
                           table->size, queue->stream);
  }
}

const TallyLauncher *tally_queue_launcher(const TallyQueue *queue, const char *name) {
  for (const TallyLauncher *const *list = queue->launchers; *list; list++)
    for (const TallyLauncher *launcher = *list; launcher->name; launcher++)
      if (g_str_equal(launcher->name, name))
        return launcher;
  g_assert_not_reached();
}
