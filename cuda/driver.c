#include "cuda/driver.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/system.h"

#include <gmodule.h>

#define ENTRY(member, symbol)                                                                      \
  { symbol, offsetof(TallyDriver, member) }

/* cuda.h renames many of these by macro, so the versions are spelt out. */
static const struct {
  const char *symbol;
  size_t offset;
} entries[] = {
    ENTRY(init, "cuInit"),
    ENTRY(get_error_string, "cuGetErrorString"),
    ENTRY(device_get_count, "cuDeviceGetCount"),
    ENTRY(device_get, "cuDeviceGet"),
    ENTRY(device_get_name, "cuDeviceGetName"),
    ENTRY(device_get_attribute, "cuDeviceGetAttribute"),
    ENTRY(device_total_mem, "cuDeviceTotalMem_v2"),
    ENTRY(primary_ctx_retain, "cuDevicePrimaryCtxRetain"),
    ENTRY(primary_ctx_release, "cuDevicePrimaryCtxRelease_v2"),
    ENTRY(ctx_push_current, "cuCtxPushCurrent_v2"),
    ENTRY(ctx_pop_current, "cuCtxPopCurrent_v2"),
    ENTRY(ctx_set_limit, "cuCtxSetLimit"),
    ENTRY(module_load_data, "cuModuleLoadData"),
    ENTRY(module_unload, "cuModuleUnload"),
    ENTRY(module_get_function, "cuModuleGetFunction"),
    ENTRY(func_set_attribute, "cuFuncSetAttribute"),
    ENTRY(mem_alloc, "cuMemAlloc_v2"),
    ENTRY(mem_free, "cuMemFree_v2"),
    ENTRY(pointer_get_attribute, "cuPointerGetAttribute"),
    ENTRY(mem_host_alloc, "cuMemHostAlloc"),
    ENTRY(mem_free_host, "cuMemFreeHost"),
    ENTRY(memcpy_to_device, "cuMemcpyHtoDAsync_v2"),
    ENTRY(memcpy_to_host, "cuMemcpyDtoHAsync_v2"),
    ENTRY(memcpy_on_device, "cuMemcpyDtoDAsync_v2"),
    ENTRY(memset, "cuMemsetD8Async"),
    ENTRY(stream_create, "cuStreamCreate"),
    ENTRY(stream_destroy, "cuStreamDestroy_v2"),
    ENTRY(stream_synchronize, "cuStreamSynchronize"),
    ENTRY(stream_wait_event, "cuStreamWaitEvent"),
    ENTRY(event_create, "cuEventCreate"),
    ENTRY(event_destroy, "cuEventDestroy_v2"),
    ENTRY(event_record, "cuEventRecord"),
    ENTRY(event_synchronize, "cuEventSynchronize"),
    ENTRY(event_elapsed_time, "cuEventElapsedTime"),
    ENTRY(launch_kernel, "cuLaunchKernel"),
};
G_STATIC_ASSERT(G_N_ELEMENTS(entries) * sizeof(void *) == sizeof(TallyDriver));

static const char *remedy_for(CUresult result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY:
  case CUDA_ERROR_DEVICE_UNAVAILABLE: /* in exclusive mode */
    return _("Close other programs that use the GPU, or use device=cpu");
  case CUDA_ERROR_INSUFFICIENT_DRIVER:
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_PTX:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    return _("Update the NVIDIA driver, or build Tally with an older CUDA toolkit");
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
    return _("Build Tally for this GPU; cards before the GeForce 16 and 20 series need CUDA 12");
  case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    return _("The NVIDIA driver was updated while in use; restart the computer");
  default:
    return _("Check the GPU with nvidia-smi, or use device=cpu");
  }
}

gboolean tally_driver_check(const TallyDriver *driver, CUresult result, const char *call,
                            GError **error) {
  if (result == CUDA_SUCCESS)
    return TRUE;
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
    return tally_fail(error, TALLY_ERROR_NO_DEVICE,
                      _("There is no CUDA device: the NVIDIA driver finds no GPU"));
  const char *text = NULL;
  driver->get_error_string(result, &text);
  return tally_fail(
      error, result == CUDA_ERROR_OUT_OF_MEMORY ? TALLY_ERROR_DEVICE_FULL : TALLY_ERROR_DEVICE,
      _("The GPU failed: %s (CUDA error %d in %s). %s"), text ? text : "?", result, call,
      remedy_for(result));
}

static gboolean load(TallyDriver *driver, GError **error) {
  g_autofree char *path = tally_cuda_driver_path();
  GModule *library = g_module_open(path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!library)
    return tally_fail(error, TALLY_ERROR_NO_DEVICE,
                      _("There is no CUDA device: the NVIDIA driver is not installed (%s)"),
                      g_module_error());
  g_module_make_resident(library);
  for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
    if (!g_module_symbol(library, entries[i].symbol, (void **)((char *)driver + entries[i].offset)))
      return tally_fail(error, TALLY_ERROR_DEVICE,
                        _("The NVIDIA driver is too old: it lacks %s. Update it"),
                        entries[i].symbol);
  return TALLY_CUDA(driver, error, init, 0);
}

gboolean tally_driver_check_process(GError **error) {
  static int first_process;
  const int process = tally_process_id();
  g_atomic_int_compare_and_exchange(&first_process, 0, process);
  return g_atomic_int_get(&first_process) == process ||
         tally_fail(error, TALLY_ERROR_NO_DEVICE,
                    _("CUDA cannot be used in a forked process. Use device=cpu, or start a new "
                      "process"));
}

const TallyDriver *tally_driver_load(GError **error) {
  static TallyDriver driver;
  static GError *failure;
  static gboolean loaded;
  static GMutex lock;
  if (!tally_driver_check_process(error))
    return NULL;
  g_mutex_lock(&lock);
  /* A driver that failed may recover, but none appears where there was none. */
  if (!loaded && (!failure || tally_error_is_gpu_failure(failure))) {
    g_clear_error(&failure);
    loaded = load(&driver, &failure);
  }
  const gboolean ok = loaded;
  if (!ok)
    g_propagate_error(error, g_error_copy(failure));
  g_mutex_unlock(&lock);
  return ok ? &driver : NULL;
}
