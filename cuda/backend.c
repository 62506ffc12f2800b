#include "cuda/backend.h"

#include "cuda/executor.h"
#include "cuda/image/launch.h"
#include "cuda/launchers.h"

typedef struct {
  TallyAccelerator accelerator;
  const TallyLauncher *const *launchers;
  const TallyLauncher *other_launchers[2];
  gboolean is_guest, used;
  GMutex lock;
  GHashTable *devices; /* by ordinal */
} Backend;

/* The device stays until the caller drops it. */
static TallyDevice *hold_device(TallyAccelerator *accelerator, int ordinal, GError **error) {
  Backend *backend = (Backend *)accelerator;
  if (!tally_driver_check_process(error))
    return NULL;
  g_atomic_int_set(&backend->used, TRUE);
  g_mutex_lock(&backend->lock);
  TallyDevice *device = g_hash_table_lookup(backend->devices, GINT_TO_POINTER(ordinal));
  if (!device && (device = tally_device_open(ordinal, backend->is_guest, error)))
    g_hash_table_insert(backend->devices, GINT_TO_POINTER(ordinal), device);
  if (device)
    g_atomic_int_inc(&device->holders);
  g_mutex_unlock(&backend->lock);
  return device;
}

static gboolean start(TallyAccelerator *accelerator, int ordinal, GError **error) {
  TallyDevice *device = hold_device(accelerator, ordinal, error);
  if (device)
    tally_device_drop(device);
  return device != NULL;
}

/* If the device cannot be had, opening the stage will say why. */
static gboolean lacks_code(TallyAccelerator *accelerator, int ordinal, const TallyStage *stage,
                           const TallyTile *tile) {
  TallyDevice *device = hold_device(accelerator, ordinal, NULL);
  if (!device)
    return FALSE;
  const gboolean lacks =
      tally_cuda_want_code(device, stage, *tile, ((Backend *)accelerator)->launchers);
  tally_device_drop(device);
  return lacks;
}

static gboolean load(TallyAccelerator *accelerator, int ordinal, GError **error) {
  TallyDevice *device = hold_device(accelerator, ordinal, error);
  if (!device)
    return FALSE;
  const gboolean ok = tally_device_load_wanted(device, error);
  tally_device_drop(device);
  return ok;
}

static TallyExecutor *open_stage(TallyAccelerator *accelerator, const TallyGpuTarget *target,
                                 const TallyStage *stage, GError **error) {
  TallyDevice *device = hold_device(accelerator, target->ordinal, error);
  return device ? tally_cuda_executor_new(device, target, stage,
                                          ((Backend *)accelerator)->launchers, error)
                : NULL;
}

/* The memory holds its device. */
static void *allocate(TallyAccelerator *accelerator, int ordinal, size_t size, GError **error) {
  TallyDevice *device = hold_device(accelerator, ordinal, error);
  void *memory = device ? tally_device_allocate(device, size, error) : NULL;
  if (device && !memory)
    tally_device_drop(device);
  return memory;
}

static void release(TallyAccelerator *accelerator, int ordinal, void *memory) {
  TallyDevice *device = hold_device(accelerator, ordinal, NULL);
  if (!device)
    return;
  tally_device_release(device, memory);
  tally_device_drop(device); /* for the memory */
  tally_device_drop(device);
}

static gboolean owns(TallyAccelerator *accelerator, int ordinal, const void *first,
                     const void *last, gboolean *owned, GError **error) {
  TallyDevice *device = hold_device(accelerator, ordinal, error);
  if (!device)
    return FALSE;
  *owned = tally_device_owns(device, first) && tally_device_owns(device, last);
  tally_device_drop(device);
  return TRUE;
}

static void vacate(TallyAccelerator *accelerator, int ordinal) {
  Backend *backend = (Backend *)accelerator;
  if (!tally_driver_check_process(NULL))
    return;
  g_mutex_lock(&backend->lock);
  TallyDevice *device = g_hash_table_lookup(backend->devices, GINT_TO_POINTER(ordinal));
  if (device && g_atomic_int_get(&device->holders) == 0)
    g_hash_table_remove(backend->devices, GINT_TO_POINTER(ordinal));
  g_mutex_unlock(&backend->lock);
}

static void free_backend(TallyAccelerator *accelerator) {
  Backend *backend = (Backend *)accelerator;
  /* In a forked child, the devices are the parent's. */
  if (!g_atomic_int_get(&backend->used) || tally_driver_check_process(NULL)) {
    g_hash_table_unref(backend->devices);
    g_mutex_clear(&backend->lock);
  }
  g_free(backend);
}

static Backend *new_backend(gboolean is_guest) {
  Backend *backend = g_new0(Backend, 1);
  backend->accelerator = (TallyAccelerator){start,   lacks_code, load,   open_stage,  allocate,
                                            release, owns,       vacate, free_backend};
  backend->launchers = tally_launchers;
  backend->is_guest = is_guest;
  backend->devices = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tally_device_close);
  g_mutex_init(&backend->lock);
  return backend;
}

TallyAccelerator *tally_cuda_new(void) {
  return &new_backend(FALSE)->accelerator;
}

TallyAccelerator *tally_cuda_new_as_guest(void) {
  return &new_backend(TRUE)->accelerator;
}

TallyAccelerator *tally_cuda_new_with(const TallyLauncher *launchers) {
  Backend *backend = new_backend(FALSE);
  backend->other_launchers[0] = launchers;
  backend->launchers = backend->other_launchers;
  return &backend->accelerator;
}

gboolean tally_cuda_has_kernels(void) {
  return tally_image_module[0] != 0;
}
