/* A queue as its executor sees it. */
#pragma once

#include "cuda/device.h"
#include "cuda/queue.h"

/* A slot's pinned memory ends with this much for tally_queue_read. */
enum { TALLY_READ_BYTES = 64 };

struct TallyQueue {
  TallyDevice *device;
  TallyRing *ring;
  TallyGpuInfo gpu;
  int launch_microseconds;
  const TallyLauncher *const *launchers;
  const TallySlot *slot; /* NULL while a launcher is only being measured */
  CUstream stream;
  size_t scratch_used, tables_used;
  GArray *tables;
  guint tables_uploaded;
  GError *error;
};

/* Calls the driver, unless a call has failed before. */
#define TALLY_QUEUE_CALL(queue, ...)                                                               \
  (!(queue)->error && TALLY_CUDA((queue)->device->driver, &(queue)->error, __VA_ARGS__))

void tally_queue_init(TallyQueue *queue, TallyDevice *device, TallyRing *ring,
                      const TallyLauncher *const *launchers);
void tally_queue_clear(TallyQueue *queue);

/* Starts a tile's work, or with a NULL slot its measuring. */
void tally_queue_begin(TallyQueue *queue, const TallySlot *slot);

void tally_queue_run(TallyQueue *queue, const char *launcher, const void *plan,
                     const TallyTile *tile);

/* Those that have been asked for, and are not on the device yet. */
void tally_queue_upload_tables(TallyQueue *queue);
