/* One started GPU: its context, kernels and the buffers that jobs borrow. */
#pragma once

#include "common/engine/executor.h"
#include "cuda/driver.h"
#include "cuda/gpu-info.h"

/* At least one TallyGpuInfo, by ordinal, or NULL and the reason why there is none. */
GArray *tally_cuda_list(GError **error);

typedef struct {
  void *memory;
  size_t size;
} TallyBuffer;

/* Also while the buffer has no memory. */
static inline void *tally_buffer_at(const TallyBuffer *buffer, size_t offset) {
  return (void *)((uintptr_t)buffer->memory + offset);
}

typedef struct {
  CUstream stream;
  CUevent started, computed, delivered;
  TallyBuffer pinned, on_device;
} TallySlot;

/* Uploads and downloads overlap other slots' kernels. Kernels take turns, so they share scratch. */
typedef struct {
  TallySlot slots[TALLY_MAX_SLOTS];
  TallyBuffer scratch, tables;
} TallyRing;

typedef struct {
  const TallyDriver *driver;
  TallyGpuInfo info;
  int ordinal;
  CUdevice handle;
  CUcontext context;
  GMutex lock;
  GMutex loading;        /* held for as long as a module takes, and before `lock` */
  GHashTable *modules;   /* by image; NULL for one that is wanted */
  GHashTable *functions; /* by name */
  int holders;           /* atomic; it may be closed only while there are none */
  int rings_lent;
  GCond ring_returned;
  GQueue idle_rings; /* kept between jobs, since pinning memory is slow */
} TallyDevice;

/* A guest leaves the context's settings as they are. */
TallyDevice *tally_device_open(int ordinal, gboolean as_guest, GError **error);
void tally_device_close(TallyDevice *device);

static inline void tally_device_drop(TallyDevice *device) {
  g_atomic_int_add(&device->holders, -1);
}

/* A context is current per thread, so each thread enters before it calls the driver. Leaving gives
 * it back the one that it had. */
gboolean tally_device_enter(const TallyDevice *device, GError **error);
void tally_device_leave(const TallyDevice *device);

/* These three enter and leave by themselves. */
void *tally_device_allocate(const TallyDevice *device, size_t size, GError **error);
void tally_device_release(const TallyDevice *device, void *memory);
gboolean tally_device_owns(const TallyDevice *device, const void *address);

/* Whether that fatbin has yet to be loaded. If so, it is among those that the next call loads,
 * which enters and leaves by itself. */
gboolean tally_device_want(TallyDevice *device, const void *image);
gboolean tally_device_load_wanted(TallyDevice *device, GError **error);

/* Loads the fatbin and finds the kernel, the first time that each is wanted. */
CUfunction tally_device_function(TallyDevice *device, const void *image, const char *name,
                                 GError **error);

/* Two rings keep a GPU busy, so further jobs wait here for their turn. */
TallyRing *tally_device_take_ring(TallyDevice *device, GError **error);
/* Its work must be over. After a failure it is freed, and so is any idle one. */
void tally_device_return_ring(TallyDevice *device, TallyRing *ring, gboolean healthy);

gboolean tally_ring_wait(const TallyDevice *device, const TallyRing *ring, GError **error);

/* Each grows a buffer that is not in use, losing its contents. */
gboolean tally_reserve_on_device(const TallyDevice *device, TallyBuffer *buffer, size_t size,
                                 GError **error);
gboolean tally_reserve_pinned(const TallyDevice *device, TallyBuffer *buffer, size_t size,
                              GError **error);
