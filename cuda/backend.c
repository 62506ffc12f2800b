#include "cuda/backend.h"

#include "cuda/executor.h"
#include "cuda/launchers.h"

typedef struct {
  TallyAccelerator accelerator;
  const TallyLauncher *const *launchers;
  GMutex lock;
  GHashTable *devices; /* by ordinal */
} Backend;

static TallyDevice *started_device(Backend *backend, int ordinal, GError **error) {
  g_mutex_lock(&backend->lock);
  TallyDevice *device = g_hash_table_lookup(backend->devices, GINT_TO_POINTER(ordinal));
  if (!device && (device = tally_device_open(ordinal, error)))
    g_hash_table_insert(backend->devices, GINT_TO_POINTER(ordinal), device);
  g_mutex_unlock(&backend->lock);
  return device;
}

static gboolean start(TallyAccelerator *accelerator, int ordinal, GError **error) {
  return started_device((Backend *)accelerator, ordinal, error) != NULL;
}

static TallyExecutor *open_stage(TallyAccelerator *accelerator, int ordinal,
                                 const TallyStage *stage, GError **error) {
  Backend *backend = (Backend *)accelerator;
  const TallyLauncher *const *launcher = backend->launchers;
  while (*launcher && !g_str_equal((*launcher)->stage, stage->name))
    launcher++;
  g_assert(*launcher);
  TallyDevice *device = started_device(backend, ordinal, error);
  return device ? tally_cuda_executor_new(device, stage, *launcher, error) : NULL;
}

static void free_backend(TallyAccelerator *accelerator) {
  Backend *backend = (Backend *)accelerator;
  g_hash_table_unref(backend->devices);
  g_mutex_clear(&backend->lock);
  g_free(backend);
}

TallyAccelerator *tally_cuda_new_with(const TallyLauncher *const *launchers) {
  Backend *backend = g_new0(Backend, 1);
  backend->accelerator = (TallyAccelerator){start, open_stage, free_backend};
  backend->launchers = launchers;
  backend->devices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tally_device_close);
  g_mutex_init(&backend->lock);
  return &backend->accelerator;
}

TallyAccelerator *tally_cuda_new(void) {
  return tally_cuda_new_with(tally_launchers);
}
