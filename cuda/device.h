/* One started GPU: its context, kernels and the buffers that jobs borrow. */
#pragma once

#include "cuda/backend.h"
#include "cuda/driver.h"

typedef struct {
  void *memory;
  size_t size;
} TallyBuffer;

typedef struct {
  CUstream stream;
  CUevent started, computed;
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
  CUdevice handle;
  CUcontext context;
  GMutex lock;
  GHashTable *modules;   /* by image */
  GHashTable *functions; /* by name */
  int holders;           /* atomic; it may be closed only while there are none */
  int rings_lent;
  GCond ring_returned;
  GQueue idle_rings; /* kept between jobs, since pinning memory is slow */
} TallyDevice;

TallyDevice *tally_device_open(int ordinal, GError **error);
void tally_device_close(TallyDevice *device);

static inline void tally_device_drop(TallyDevice *device) {
  g_atomic_int_add(&device->holders, -1);
}

/* A context is current per thread, so each thread enters before it calls the driver. */
gboolean tally_device_enter(TallyDevice *device, GError **error);

/* Loads the fatbin and finds the kernel, the first time that each is wanted. */
CUfunction tally_device_function(TallyDevice *device, const void *image, const char *name,
                                 GError **error);

/* Two rings keep a GPU busy, so further jobs wait here for their turn. */
TallyRing *tally_device_take_ring(TallyDevice *device, GError **error);
/* Waits for the ring's work. After a failure it is freed, and so is any idle one. */
void tally_device_return_ring(TallyDevice *device, TallyRing *ring, gboolean healthy);

gboolean tally_ring_wait(const TallyDevice *device, const TallyRing *ring, GError **error);

/* Each grows a buffer that is not in use, losing its contents. */
gboolean tally_reserve_on_device(const TallyDevice *device, TallyBuffer *buffer, size_t size,
                                 GError **error);
gboolean tally_reserve_pinned(const TallyDevice *device, TallyBuffer *buffer, size_t size,
                              GError **error);
