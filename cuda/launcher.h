/* The GPU side of a stage or a source. */
#pragma once

#include "common/engine/stage.h"

typedef struct TallyQueue TallyQueue;

/* It has `launch` for a stage, or `read` for a source whose pixels are on the GPU. A list of them
 * ends with a NULL name. */
typedef struct {
  const char *name; /* the stage's, or the source's gpu_reader */
  /* The tile's inputs, summary and result are in device memory, and the plan in host memory. */
  void (*launch)(TallyQueue *queue, const void *plan, const TallyTile *tile);
  /* Returns the pixels in device memory, laid out as a source's `read` gives them. */
  const void *(*read)(TallyQueue *queue, const TallySource *source, TallyRect rect);
} TallyLauncher;
