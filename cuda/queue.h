/* What launch code sees of a GPU.
 *
 * A launcher is called twice for each tile: first to learn the memory that it asks for, then for
 * real. The first failure sticks and later calls do nothing, so a launcher checks no results. */
#pragma once

#include "cuda/gpu-info.h"
#include "cuda/launcher.h"

enum { WARP = 32 };

/* The device's limits. TALLY_CUDA_SHARED_KB lowers the shared memory, to test for smaller cards. */
const TallyGpuInfo *tally_queue_gpu(const TallyQueue *queue);

/* Long launches freeze a desktop. These say how many of `count` pieces of work fit in one launch,
 * at least 1, if each takes an H100's multiprocessor this long: shared out among all of them, or
 * done one after another. TALLY_CUDA_LAUNCH_US shortens launches, for tests. */
int tally_queue_share(const TallyQueue *queue, double nanoseconds, int count);
int tally_queue_series(const TallyQueue *queue, double nanoseconds, int count);

/* Device memory until the launcher returns. Its contents are undefined. */
void *tally_queue_scratch(TallyQueue *queue, size_t size);

void *tally_queue_zeros(TallyQueue *queue, size_t size);

/* A device copy of part of the plan, made once for the stage. NULL for NULL. */
const void *tally_queue_table(TallyQueue *queue, const void *host, size_t size);

void tally_queue_zero(TallyQueue *queue, void *device, size_t size);
void tally_queue_copy(TallyQueue *queue, void *to, const void *from, size_t size);

/* Waits for the kernels so far and fetches a few bytes that decide what to launch next. It gives
 * zeros while the launcher is being measured and after a failure, so zeros must end any loop, and
 * must not change the memory asked for. */
void tally_queue_read(TallyQueue *queue, void *host, const void *device, size_t size);

typedef struct {
  int blocks_x, blocks_y, blocks_z; /* y and z may be left 0 */
  int threads;
  size_t shared_bytes;
} TallyGrid;

/* A thread for each item. */
static inline TallyGrid tally_grid_of(size_t items, int threads) {
  return (TallyGrid){.blocks_x = (int)(tally_round_up(items, threads) / threads),
                     .threads = threads};
}

/* `module` is the fatbin that holds the kernel. Every kernel takes one struct. */
void tally_queue_launch(TallyQueue *queue, const void *module, const char *kernel, TallyGrid grid,
                        const void *arguments);

/* The pixels of a source that is on the GPU, until the launcher returns. NULL for NULL. They may be
 * the caller's own array, so they start at a multiple of 16 bytes and nothing follows them. */
const void *tally_queue_pixels(TallyQueue *queue, const TallySource *source, TallyRect rect);
