/* A queue as its executor sees it. */
#pragma once

#include "cuda/device.h"
#include "cuda/launcher.h"

/* A slot's pinned memory ends with this much for tally_queue_read. */
enum { TALLY_READ_BYTES = 64, TALLY_DEVICE_ALIGNMENT = 256 };

typedef struct {
  const void *host;
  size_t size, offset;
} TallyTable;

struct TallyQueue {
  TallyDevice *device;
  TallyRing *ring;
  TallyGpuInfo gpu;
  int launch_microseconds;
  const TallyLauncher *const *launchers;
  const TallySlot *slot; /* NULL while a launcher is only being measured */
  gboolean only_wants;   /* and then it may note the modules that are lacking, and load none */
  gboolean lacks_code;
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

const TallyLauncher *tally_queue_launcher(const TallyQueue *queue, const char *name);

/* Those that have been asked for, and are not on the device yet. */
void tally_queue_upload_tables(TallyQueue *queue);
