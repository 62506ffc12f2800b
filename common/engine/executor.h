/* What a backend does: it runs a stage's tiles, several at a time, each in a slot of a ring. */
#pragma once

#include "common/engine/stage.h"

enum { TALLY_MAX_SLOTS = 3 };

typedef struct TallyExecutor TallyExecutor;
struct TallyExecutor {
  int slots;
  gboolean reads_in_place; /* a tile's inputs may be any memory, not only its slot's */
  const char *device;      /* its name, for people */
  double kernel_seconds;   /* spent computing the tiles waited for, transfers left out */
  /* Points the tile's inputs and result at the slot's buffers, for the caller to fill. */
  gboolean (*prepare)(TallyExecutor *executor, int slot, TallyTile *tile, GError **error);
  /* Starts the tile, which stays in place until it has been waited for. */
  gboolean (*submit)(TallyExecutor *executor, int slot, const TallyTile *tile, GError **error);
  gboolean (*wait)(TallyExecutor *executor, int slot, GError **error);
  /* Lets running tiles end, and frees the executor. */
  void (*close)(TallyExecutor *executor);
};

TallyExecutor *tally_cpu_executor_new(const TallyStage *stage, int threads, gboolean reference,
                                      const int *cancelled);

/* Lays a tile's inputs and result out in one buffer, and returns the bytes that they take. With
 * a NULL buffer it only counts. */
size_t tally_tile_place(const TallyStage *stage, TallyTile *tile, void *buffer);

/* A kind of GPU. It fails with TALLY_ERROR_NO_DEVICE, _DEVICE or _DEVICE_FULL. */
typedef struct TallyAccelerator TallyAccelerator;
struct TallyAccelerator {
  /* Slow the first time for each device, and safe to call from any thread. */
  gboolean (*start)(TallyAccelerator *accelerator, int ordinal, GError **error);
  TallyExecutor *(*open)(TallyAccelerator *accelerator, int ordinal, const TallyStage *stage,
                         GError **error);
  /* Gives back all that a device holds, unless it is at work. It then has to start again. */
  void (*vacate)(TallyAccelerator *accelerator, int ordinal);
  void (*free)(TallyAccelerator *accelerator);
};
