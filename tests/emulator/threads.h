/* Runs a kernel's threads as coroutines, one block at a time. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef struct {
  unsigned x, y, z;
} EmulatedIndex;

typedef struct {
  EmulatedIndex thread, block, block_size, grid_size;
  void *shared;
} EmulatedState;

extern EmulatedState emulated;

typedef void (*EmulatedKernel)(const void *arguments);

enum { EMULATED_MAX_THREADS = 1024 };

/* One launch at a time. */
void emulated_launch(EmulatedKernel kernel, const void *arguments, EmulatedIndex grid,
                     unsigned thread_count, size_t shared_bytes);

void emulated_block_barrier(void);
void emulated_warp_barrier(void);
uint64_t emulated_warp_exchange(uint64_t value, int lane);

uint32_t emulated_warp_ballot(gboolean flag);

G_END_DECLS
