/* A libcuda.so.1 or nvcuda.dll that runs the real kernels on the host, and aborts on calls that
 * break the API's rules.
 *
 * TALLY_EMULATE_FAILURE=N:CODE makes the Nth call that can fail return CODE; with N:CODE+ every
 * later one does too, as after a lost device, and with N:CODE+K the next K. NAME:CODE fails every
 * call of that function. TALLY_EMULATE_MEMORY_KB is the device memory that is free. Loading a
 * module takes TALLY_EMULATE_LOAD_SECONDS, as when the driver compiles it. A release of the last
 * context aborts if anything has leaked. */
#include "cuda/driver.h"
#include "tests/emulator/counts.h"
#include "tests/emulator/system.h"
#include "tests/emulator/threads.h"

#include <gmodule.h>
#include <string.h>

#define EXPORTED G_MODULE_EXPORT
#define OR_FAIL(call)                                                                              \
  do {                                                                                             \
    const CUresult failure = (call);                                                               \
    if (failure != CUDA_SUCCESS)                                                                   \
      return failure;                                                                              \
  } while (0)

enum { SHARED_BYTES = 99 * 1024, DEFAULT_SHARED_BYTES = 48 * 1024, UNDEFINED_BYTE = 0x5A };

struct CUctx_st {
  int users, resources;
  gssize allocated;
  size_t stack_size;
};

struct CUevent_st {
  gint64 time;
  CUstream stream;
};

/* Results reach the host only when their stream is waited for, as they may on a GPU. */
struct CUstream_st {
  void *host;
  GBytes *download;
};

struct CUfunc_st {
  EmulatedKernel kernel;
  int shared_limit;
};

struct CUmod_st {
  GPtrArray *functions;
};

static struct CUctx_st context = {.stack_size = 1024};
static _Thread_local int pushed_contexts;
static _Thread_local struct CUstream_st default_stream;
static int calls;
static GMutex launch_lock, memory_lock;
static GHashTable *device_blocks; /* their sizes, by address */
static EmulatedCounts counts;

static CUresult planned_failure(const char *function) {
  const char *plan = g_getenv("TALLY_EMULATE_FAILURE");
  char *end;
  if (!plan)
    return CUDA_SUCCESS;
  if (!g_ascii_isdigit(*plan))
    return g_str_has_prefix(plan, function)
               ? (CUresult)g_ascii_strtoll(strchr(plan, ':') + 1, NULL, 10)
               : CUDA_SUCCESS;
  /* A new plan counts from its own first call. */
  static GQuark counted_plan;
  if (counted_plan != g_quark_from_string(plan))
    calls = 0;
  counted_plan = g_quark_from_string(plan);
  const gint64 failing = g_ascii_strtoll(plan, &end, 10), call = g_atomic_int_add(&calls, 1) + 1;
  const CUresult code = (CUresult)g_ascii_strtoll(end + 1, &end, 10);
  const gint64 further = g_str_equal(end, "+") ? G_MAXINT : g_ascii_strtoll(end, NULL, 10);
  return call >= failing && call <= failing + further ? code : CUDA_SUCCESS;
}

static CUresult in_context(const char *function) {
  return pushed_contexts > 0 ? planned_failure(function) : CUDA_ERROR_INVALID_CONTEXT;
}

static void *acquire(size_t size, int fill) {
  g_atomic_int_inc(&context.resources);
  /* Not rounded up, so that AddressSanitizer sees a kernel overrun it. */
  void *memory = new_block(size);
  if (!memory)
    g_error("the emulated device is out of memory");
  return memset(memory, fill, size);
}

static CUresult release(void *resource) {
  g_assert(resource);
  g_atomic_int_add(&context.resources, -1);
  free_block(resource);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuInit(unsigned flags) {
  return flags ? CUDA_ERROR_INVALID_VALUE : planned_failure(__func__);
}

EXPORTED CUresult cuGetErrorString(CUresult result, const char **text) {
  *text = result == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "emulated failure";
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuDeviceGetCount(int *count) {
  *count = 1;
  return planned_failure(__func__);
}

EXPORTED CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal;
  return ordinal == 0 ? planned_failure(__func__) : CUDA_ERROR_INVALID_VALUE;
}

EXPORTED CUresult cuDeviceGetName(char *name, int size, CUdevice device G_GNUC_UNUSED) {
  g_strlcpy(name, "Emulated GPU", size);
  return planned_failure(__func__);
}

EXPORTED CUresult cuDeviceGetAttribute(int *value, int attribute, CUdevice device G_GNUC_UNUSED) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? SHARED_BYTES
           : attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT            ? 2
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR        ? 8
                                                                              : 6;
  return planned_failure(__func__);
}

EXPORTED CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device G_GNUC_UNUSED) {
  *bytes = (size_t)4 << 30;
  return planned_failure(__func__);
}

EXPORTED CUresult cuDevicePrimaryCtxRetain(CUcontext *retained, CUdevice device G_GNUC_UNUSED) {
  OR_FAIL(planned_failure(__func__));
  g_atomic_int_inc(&context.users);
  *retained = &context;
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device G_GNUC_UNUSED) {
  if (g_atomic_int_dec_and_test(&context.users) && context.resources != 0)
    g_error("%d CUDA resources leaked", context.resources);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuCtxPushCurrent_v2(CUcontext wanted) {
  g_assert(wanted == &context);
  OR_FAIL(planned_failure(__func__));
  pushed_contexts++;
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuCtxPopCurrent_v2(CUcontext *popped) {
  g_assert(pushed_contexts > 0);
  pushed_contexts--;
  *popped = &context;
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuCtxGetCurrent(CUcontext *current) {
  *current = pushed_contexts > 0 ? &context : NULL;
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuCtxSetLimit(int limit, size_t value) {
  OR_FAIL(limit == CU_LIMIT_STACK_SIZE ? in_context(__func__) : CUDA_ERROR_INVALID_VALUE);
  context.stack_size = value;
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuCtxGetLimit(size_t *value, int limit) {
  *value = context.stack_size;
  return limit == CU_LIMIT_STACK_SIZE ? in_context(__func__) : CUDA_ERROR_INVALID_VALUE;
}

EXPORTED EmulatedCounts emulated_counts(void) {
  g_mutex_lock(&launch_lock);
  const EmulatedCounts now = counts;
  g_mutex_unlock(&launch_lock);
  return now;
}

EXPORTED CUresult cuModuleLoadData(CUmodule *module, const void *image G_GNUC_UNUSED) {
  OR_FAIL(in_context(__func__));
  const char *seconds = g_getenv("TALLY_EMULATE_LOAD_SECONDS");
  if (seconds) {
    g_debug("loading a module");
    g_usleep((guint64)(g_ascii_strtod(seconds, NULL) * G_USEC_PER_SEC));
  }
  *module = acquire(sizeof **module, 0);
  (*module)->functions = g_ptr_array_new_with_free_func(g_free);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuModuleUnload(CUmodule module) {
  g_ptr_array_unref(module->functions);
  return release(module);
}

EXPORTED CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  OR_FAIL(in_context(__func__));
  const struct CUfunc_st found = {(EmulatedKernel)driver_symbol(name), DEFAULT_SHARED_BYTES};
  if (!found.kernel)
    return CUDA_ERROR_NOT_FOUND;
  *function = g_memdup2(&found, sizeof found);
  g_ptr_array_add(module->functions, *function);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuFuncSetAttribute(CUfunction function, int attribute, int value) {
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value > SHARED_BYTES)
    return CUDA_ERROR_INVALID_VALUE;
  function->shared_limit = value;
  return in_context(__func__);
}

EXPORTED CUresult cuMemAlloc_v2(void **memory, size_t size) {
  OR_FAIL(size ? in_context(__func__) : CUDA_ERROR_INVALID_VALUE);
  const char *kilobytes = g_getenv("TALLY_EMULATE_MEMORY_KB");
  if (kilobytes && (size_t)g_atomic_pointer_add(&context.allocated, 0) + size >
                       g_ascii_strtoull(kilobytes, NULL, 10) * 1024)
    return CUDA_ERROR_OUT_OF_MEMORY;
  *memory = acquire(size, UNDEFINED_BYTE);
  g_atomic_pointer_add(&context.allocated, size_of_block(*memory));
  g_mutex_lock(&memory_lock);
  device_blocks = device_blocks ? device_blocks : g_hash_table_new(NULL, NULL);
  g_hash_table_insert(device_blocks, *memory, GSIZE_TO_POINTER(size));
  g_mutex_unlock(&memory_lock);
  return CUDA_SUCCESS;
}

static gboolean holds(void *block, void *size, void *address) {
  return (uintptr_t)address - (uintptr_t)block < GPOINTER_TO_SIZE(size);
}

EXPORTED CUresult cuPointerGetAttribute(int *ordinal, int attribute, void *address) {
  g_assert(attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
  g_mutex_lock(&memory_lock);
  const gboolean known = device_blocks && g_hash_table_find(device_blocks, holds, address);
  g_mutex_unlock(&memory_lock);
  if (known)
    *ordinal = 0;
  return known ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EXPORTED CUresult cuMemHostAlloc(void **memory, size_t size, unsigned flags G_GNUC_UNUSED) {
  OR_FAIL(size ? in_context(__func__) : CUDA_ERROR_INVALID_VALUE);
  *memory = acquire(size, UNDEFINED_BYTE);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuMemFree_v2(void *memory) {
  g_atomic_pointer_add(&context.allocated, -size_of_block(memory));
  g_mutex_lock(&memory_lock);
  g_hash_table_remove(device_blocks, memory);
  g_mutex_unlock(&memory_lock);
  return release(memory);
}

EXPORTED CUresult cuMemFreeHost(void *memory) {
  return release(memory);
}

EXPORTED CUresult cuMemcpyHtoDAsync_v2(void *device, const void *host, size_t size,
                                       CUstream stream G_GNUC_UNUSED) {
  OR_FAIL(in_context(__func__));
  g_atomic_pointer_add(&counts.bytes_to_device, size);
  memcpy(device, host, size);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t size,
                                       CUstream stream G_GNUC_UNUSED) {
  OR_FAIL(in_context(__func__));
  memcpy(to, from, size);
  return CUDA_SUCCESS;
}

/* CUDA has three names for its default streams: 0, 1 and 2. */
static CUstream named_stream(CUstream stream) {
  return (uintptr_t)stream <= 2 ? &default_stream : stream;
}

static void finish_download(CUstream stream) {
  if (stream->download)
    memcpy(stream->host, g_bytes_get_data(stream->download, NULL),
           g_bytes_get_size(stream->download));
  g_clear_pointer(&stream->download, g_bytes_unref);
}

EXPORTED CUresult cuMemcpyDtoHAsync_v2(void *host, const void *device, size_t size,
                                       CUstream stream) {
  OR_FAIL(in_context(__func__));
  g_atomic_pointer_add(&counts.bytes_to_host, size);
  stream = named_stream(stream);
  finish_download(stream);
  *stream = (struct CUstream_st){host, g_bytes_new(device, size)};
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuMemsetD8Async(void *device, unsigned char value, size_t size,
                                  CUstream stream G_GNUC_UNUSED) {
  OR_FAIL(in_context(__func__));
  memset(device, value, size);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuStreamCreate(CUstream *stream, unsigned flags G_GNUC_UNUSED) {
  OR_FAIL(in_context(__func__));
  *stream = acquire(sizeof **stream, 0);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuStreamDestroy_v2(CUstream stream) {
  g_clear_pointer(&stream->download, g_bytes_unref);
  return release(stream);
}

EXPORTED CUresult cuStreamSynchronize(CUstream stream) {
  const CUresult result = in_context(__func__);
  stream = named_stream(stream);
  if (result != CUDA_SUCCESS)
    g_clear_pointer(&stream->download, g_bytes_unref);
  finish_download(stream);
  return result;
}

EXPORTED CUresult cuEventSynchronize(CUevent event) {
  return cuStreamSynchronize(event->stream);
}

EXPORTED CUresult cuStreamWaitEvent(CUstream stream G_GNUC_UNUSED, CUevent event G_GNUC_UNUSED,
                                    unsigned flags G_GNUC_UNUSED) {
  return in_context(__func__);
}

EXPORTED CUresult cuEventCreate(CUevent *event, unsigned flags G_GNUC_UNUSED) {
  OR_FAIL(in_context(__func__));
  *event = acquire(sizeof **event, 0);
  return CUDA_SUCCESS;
}

EXPORTED CUresult cuEventDestroy_v2(CUevent event) {
  return release(event);
}

EXPORTED CUresult cuEventRecord(CUevent event, CUstream stream) {
  *event = (struct CUevent_st){g_get_monotonic_time(), stream};
  return in_context(__func__);
}

EXPORTED CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  *milliseconds = (float)(end->time - start->time) / 1000;
  return in_context(__func__);
}

EXPORTED CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, CUstream stream,
                                 void **arguments, void **extra) {
  OR_FAIL(in_context(__func__));
  if (grid_x < 1 || grid_x > G_MAXINT || grid_y < 1 || grid_y > G_MAXUINT16 || grid_z < 1 ||
      grid_z > G_MAXUINT16 || block_x < 1 || block_x > EMULATED_MAX_THREADS || block_y != 1 ||
      block_z != 1 || shared_bytes > (unsigned)function->shared_limit || extra)
    return CUDA_ERROR_INVALID_VALUE;
  g_mutex_lock(&launch_lock);
  counts.launches++;
  counts.launches_on_default_stream += named_stream(stream) == &default_stream;
  emulated_launch(function->kernel, arguments[0], (EmulatedIndex){grid_x, grid_y, grid_z}, block_x,
                  shared_bytes);
  g_mutex_unlock(&launch_lock);
  return CUDA_SUCCESS;
}
