#include "cuda/device.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

enum { MOST_RINGS = 2, USUAL_SHARED_BYTES = 48 * 1024, STACK_BYTES = 128 };

static gboolean describe(const TallyDriver *cu, int ordinal, TallyGpuInfo *info, GError **error) {
  CUdevice handle;
  return TALLY_CUDA(cu, error, device_get, &handle, ordinal) &&
         TALLY_CUDA(cu, error, device_get_name, info->name, sizeof info->name, handle) &&
         TALLY_CUDA(cu, error, device_total_mem, &info->memory, handle) &&
         TALLY_CUDA(cu, error, device_get_attribute, &info->major,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle) &&
         TALLY_CUDA(cu, error, device_get_attribute, &info->minor,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle) &&
         TALLY_CUDA(cu, error, device_get_attribute, &info->multiprocessors,
                    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, handle) &&
         TALLY_CUDA(cu, error, device_get_attribute, &info->shared_bytes,
                    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, handle);
}

GArray *tally_cuda_list(GError **error) {
  const TallyDriver *cu = tally_driver_load(error);
  int count = 0;
  if (!cu || !TALLY_CUDA(cu, error, device_get_count, &count) ||
      !tally_driver_check(cu, count > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE, "", error))
    return NULL;
  g_autoptr(GArray) devices =
      g_array_set_size(g_array_new(FALSE, TRUE, sizeof(TallyGpuInfo)), count);
  for (int i = 0; i < count; i++)
    if (!describe(cu, i, &g_array_index(devices, TallyGpuInfo, i), error))
      return NULL;
  return g_steal_pointer(&devices);
}

/* A context sets a kilobyte of stack aside for every thread that the card can hold, which is half
 * of what it takes. The driver adds more for a kernel that needs it. */
static gboolean shrink_stacks(const TallyDevice *device, GError **error) {
  if (!tally_device_enter(device, error))
    return FALSE;
  const gboolean ok =
      TALLY_CUDA(device->driver, error, ctx_set_limit, CU_LIMIT_STACK_SIZE, STACK_BYTES);
  tally_device_leave(device);
  return ok;
}

TallyDevice *tally_device_open(int ordinal, gboolean as_guest, GError **error) {
  g_autoptr(GArray) devices = tally_cuda_list(error);
  if (!devices)
    return NULL;
  if (ordinal >= (int)devices->len) {
    tally_set_error(error, TALLY_ERROR_NO_DEVICE,
                    _("There is no device cuda:%d; the last is cuda:%u"), ordinal,
                    devices->len - 1);
    return NULL;
  }
  g_autofree TallyDevice *device = g_new0(TallyDevice, 1);
  device->driver = tally_driver_load(NULL);
  device->ordinal = ordinal;
  device->info = g_array_index(devices, TallyGpuInfo, ordinal);
  /* Only cards from Volta on have a larger limit to opt in to. */
  device->info.shared_bytes = MAX(device->info.shared_bytes, USUAL_SHARED_BYTES);
  if (!TALLY_CUDA(device->driver, error, device_get, &device->handle, ordinal) ||
      !TALLY_CUDA(device->driver, error, primary_ctx_retain, &device->context, device->handle))
    return NULL;
  g_mutex_init(&device->lock);
  g_mutex_init(&device->loading);
  g_cond_init(&device->ring_returned);
  device->modules = g_hash_table_new(NULL, NULL);
  device->functions = g_hash_table_new(g_str_hash, g_str_equal);
  if (as_guest || shrink_stacks(device, error))
    return g_steal_pointer(&device);
  tally_device_close(g_steal_pointer(&device));
  return NULL;
}

gboolean tally_device_enter(const TallyDevice *device, GError **error) {
  return TALLY_CUDA(device->driver, error, ctx_push_current, device->context);
}

void tally_device_leave(const TallyDevice *device) {
  device->driver->ctx_pop_current(&(CUcontext){NULL});
}

void *tally_device_allocate(const TallyDevice *device, size_t size, GError **error) {
  if (!tally_device_enter(device, error))
    return NULL;
  void *memory;
  const gboolean ok = TALLY_CUDA(device->driver, error, mem_alloc, &memory, size);
  tally_device_leave(device);
  return ok ? memory : NULL;
}

void tally_device_release(const TallyDevice *device, void *memory) {
  const gboolean entered = tally_device_enter(device, NULL);
  device->driver->mem_free(memory);
  if (entered)
    tally_device_leave(device);
}

gboolean tally_device_owns(const TallyDevice *device, const void *address) {
  int ordinal = -1;
  const gboolean entered = tally_device_enter(device, NULL);
  device->driver->pointer_get_attribute(&ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address);
  if (entered)
    tally_device_leave(device);
  /* If the GPU has failed, the next call will say so. */
  return !entered || ordinal == device->ordinal;
}

static void *look_up(TallyDevice *device, GHashTable *table, const void *key) {
  g_mutex_lock(&device->lock);
  void *value = g_hash_table_lookup(table, key);
  g_mutex_unlock(&device->lock);
  return value;
}

static void enter_in(TallyDevice *device, GHashTable *table, const void *key, void *value) {
  g_mutex_lock(&device->lock);
  g_hash_table_insert(table, (void *)key, value);
  g_mutex_unlock(&device->lock);
}

static CUmodule load_module(TallyDevice *device, const void *image, GError **error) {
  CUmodule module;
  const CUresult loaded = device->driver->module_load_data(&module, image);
  if (loaded == CUDA_ERROR_INVALID_IMAGE && !*(const char *)image) {
    tally_set_error(error, TALLY_ERROR_NO_DEVICE,
                    _("This Tally was built without nvcc, so it has no kernels for the %s"),
                    device->info.name);
    return NULL;
  }
  if (!tally_driver_check(device->driver, loaded, "module_load_data", error))
    return NULL;
  enter_in(device, device->modules, image, module);
  return module;
}

static CUmodule module_of(TallyDevice *device, const void *image, GError **error) {
  g_mutex_lock(&device->loading);
  CUmodule module = look_up(device, device->modules, image);
  if (!module)
    module = load_module(device, image, error);
  g_mutex_unlock(&device->loading);
  return module;
}

gboolean tally_device_want(TallyDevice *device, const void *image) {
  g_mutex_lock(&device->lock);
  const gboolean lacks = !g_hash_table_lookup(device->modules, image);
  if (lacks)
    g_hash_table_insert(device->modules, (void *)image, NULL);
  g_mutex_unlock(&device->lock);
  return lacks;
}

static const void *next_wanted(TallyDevice *device) {
  const void *wanted = NULL;
  GHashTableIter modules;
  g_mutex_lock(&device->lock);
  g_hash_table_iter_init(&modules, device->modules);
  for (void *image, *module; g_hash_table_iter_next(&modules, &image, &module);)
    if (!module)
      wanted = image;
  g_mutex_unlock(&device->lock);
  return wanted;
}

gboolean tally_device_load_wanted(TallyDevice *device, GError **error) {
  if (!tally_device_enter(device, error))
    return FALSE;
  const void *image = next_wanted(device);
  while (image && module_of(device, image, error))
    image = next_wanted(device);
  tally_device_leave(device);
  return !image;
}

CUfunction tally_device_function(TallyDevice *device, const void *image, const char *name,
                                 GError **error) {
  CUfunction function = look_up(device, device->functions, name);
  if (function)
    return function;
  const TallyDriver *cu = device->driver;
  CUmodule module = module_of(device, image, error);
  if (!module || !TALLY_CUDA(cu, error, module_get_function, &function, module, name) ||
      !TALLY_CUDA(cu, error, func_set_attribute, function,
                  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, device->info.shared_bytes))
    return NULL;
  g_debug("Loaded kernel %s", name);
  enter_in(device, device->functions, g_intern_string(name), function);
  return function;
}

static void release(CUresult (*free_memory)(void *), TallyBuffer *buffer) {
  if (buffer->memory)
    free_memory(buffer->memory);
  *buffer = (TallyBuffer){NULL, 0};
}

/* Tiles at the image's edge lack part of their halo, so the next is often a little larger. */
static size_t with_slack(size_t size) {
  return size + MIN(size / 8, (size_t)8 << 20);
}

gboolean tally_reserve_on_device(const TallyDevice *device, TallyBuffer *buffer, size_t size,
                                 GError **error) {
  if (size <= buffer->size)
    return TRUE;
  release(device->driver->mem_free, buffer);
  void *memory;
  if (!TALLY_CUDA(device->driver, error, mem_alloc, &memory, with_slack(size)))
    return FALSE;
  *buffer = (TallyBuffer){memory, with_slack(size)};
  return TRUE;
}

gboolean tally_reserve_pinned(const TallyDevice *device, TallyBuffer *buffer, size_t size,
                              GError **error) {
  if (size <= buffer->size)
    return TRUE;
  release(device->driver->mem_free_host, buffer);
  void *memory;
  if (!TALLY_CUDA(device->driver, error, mem_host_alloc, &memory, with_slack(size), 0))
    return FALSE;
  *buffer = (TallyBuffer){memory, with_slack(size)};
  return TRUE;
}

/* Nothing can be done about a failure while freeing, so none is checked. */
static void free_ring(const TallyDriver *cu, TallyRing *ring) {
  for (TallySlot *slot = ring->slots; slot < ring->slots + TALLY_MAX_SLOTS; slot++) {
    release(cu->mem_free_host, &slot->pinned);
    release(cu->mem_free, &slot->on_device);
    if (slot->started)
      cu->event_destroy(slot->started);
    if (slot->computed)
      cu->event_destroy(slot->computed);
    if (slot->delivered)
      cu->event_destroy(slot->delivered);
    if (slot->stream)
      cu->stream_destroy(slot->stream);
  }
  release(cu->mem_free, &ring->scratch);
  release(cu->mem_free, &ring->tables);
  g_free(ring);
}

static void free_idle_rings(TallyDevice *device) {
  for (TallyRing *ring; (ring = g_queue_pop_head(&device->idle_rings));)
    free_ring(device->driver, ring);
}

void tally_device_return_ring(TallyDevice *device, TallyRing *ring, gboolean healthy) {
  g_mutex_lock(&device->lock);
  g_queue_push_head(&device->idle_rings, ring);
  if (!healthy)
    free_idle_rings(device);
  device->rings_lent--;
  g_cond_signal(&device->ring_returned);
  g_mutex_unlock(&device->lock);
}

TallyRing *tally_device_take_ring(TallyDevice *device, GError **error) {
  const TallyDriver *cu = device->driver;
  g_mutex_lock(&device->lock);
  while (device->rings_lent == MOST_RINGS)
    g_cond_wait(&device->ring_returned, &device->lock);
  device->rings_lent++;
  TallyRing *ring = g_queue_pop_head(&device->idle_rings);
  g_mutex_unlock(&device->lock);
  if (ring)
    return ring;
  ring = g_new0(TallyRing, 1);
  for (TallySlot *slot = ring->slots; slot < ring->slots + TALLY_MAX_SLOTS; slot++)
    if (!TALLY_CUDA(cu, error, stream_create, &slot->stream, CU_STREAM_NON_BLOCKING) ||
        !TALLY_CUDA(cu, error, event_create, &slot->started, 0) ||
        !TALLY_CUDA(cu, error, event_create, &slot->computed, 0) ||
        !TALLY_CUDA(cu, error, event_create, &slot->delivered, CU_EVENT_DISABLE_TIMING)) {
      tally_device_return_ring(device, ring, FALSE);
      return NULL;
    }
  return ring;
}

gboolean tally_ring_wait(const TallyDevice *device, const TallyRing *ring, GError **error) {
  gboolean ok = TRUE;
  for (int slot = 0; slot < TALLY_MAX_SLOTS; slot++)
    ok &=
        TALLY_CUDA(device->driver, ok ? error : NULL, stream_synchronize, ring->slots[slot].stream);
  return ok;
}

void tally_device_close(TallyDevice *device) {
  const TallyDriver *cu = device->driver;
  const gboolean entered = tally_device_enter(device, NULL);
  free_idle_rings(device);
  GHashTableIter modules;
  g_hash_table_iter_init(&modules, device->modules);
  for (void *module; g_hash_table_iter_next(&modules, NULL, &module);)
    if (module)
      cu->module_unload(module);
  if (entered)
    tally_device_leave(device);
  cu->primary_ctx_release(device->handle);
  g_hash_table_unref(device->modules);
  g_hash_table_unref(device->functions);
  g_cond_clear(&device->ring_returned);
  g_mutex_clear(&device->loading);
  g_mutex_clear(&device->lock);
  g_free(device);
}
