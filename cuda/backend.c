#include "cuda/backend.h"

#include "cuda/executor.h"
#include "cuda/launchers.h"

typedef struct {
  TallyAccelerator accelerator;
  const TallyLauncher *const *launchers;
  GMutex lock;
  GHashTable *devices; /* by ordinal */
} Backend;

/* The device stays until the caller drops it. */
static TallyDevice *hold_device(Backend *backend, int ordinal, GError **error) {
  g_mutex_lock(&backend->lock);
  TallyDevice *device = g_hash_table_lookup(backend->devices, GINT_TO_POINTER(ordinal));
  if (!device && (device = tally_device_open(ordinal, error)))
    g_hash_table_insert(backend->devices, GINT_TO_POINTER(ordinal), device);
  if (device)
    g_atomic_int_inc(&device->holders);
  g_mutex_unlock(&backend->lock);
  return device;
}

static gboolean start(TallyAccelerator *accelerator, int ordinal, GError **error) {
  TallyDevice *device = hold_device((Backend *)accelerator, ordinal, error);
  if (device)
    tally_device_drop(device);
  return device != NULL;
}

static TallyExecutor *open_stage(TallyAccelerator *accelerator, int ordinal,
                                 const TallyStage *stage, GError **error) {
  Backend *backend = (Backend *)accelerator;
  const TallyLauncher *const *launcher = backend->launchers;
  while (*launcher && !g_str_equal((*launcher)->stage, stage->name))
    launcher++;
  g_assert(*launcher);
  TallyDevice *device = hold_device(backend, ordinal, error);
  return device ? tally_cuda_executor_new(device, stage, *launcher, error) : NULL;
}

static void vacate(TallyAccelerator *accelerator, int ordinal) {
  Backend *backend = (Backend *)accelerator;
  g_mutex_lock(&backend->lock);
  TallyDevice *device = g_hash_table_lookup(backend->devices, GINT_TO_POINTER(ordinal));
  if (device && g_atomic_int_get(&device->holders) == 0)
    g_hash_table_remove(backend->devices, GINT_TO_POINTER(ordinal));
  g_mutex_unlock(&backend->lock);
}

static void free_backend(TallyAccelerator *accelerator) {
  Backend *backend = (Backend *)accelerator;
  g_hash_table_unref(backend->devices);
  g_mutex_clear(&backend->lock);
  g_free(backend);
}

TallyAccelerator *tally_cuda_new_with(const TallyLauncher *const *launchers) {
  Backend *backend = g_new0(Backend, 1);
  backend->accelerator = (TallyAccelerator){start, open_stage, vacate, free_backend};
  backend->launchers = launchers;
  backend->devices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tally_device_close);
  g_mutex_init(&backend->lock);
  return &backend->accelerator;
}

TallyAccelerator *tally_cuda_new(void) {
  return tally_cuda_new_with(tally_launchers);
}
