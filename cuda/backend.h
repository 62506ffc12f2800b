/* The CUDA backend, as the programs see it. */
#pragma once

#include "common/engine/executor.h"

TallyAccelerator *tally_cuda_new(void);

typedef struct {
  char name[128];
  int major, minor; /* compute capability */
  int multiprocessors;
  int shared_bytes; /* the most that one block may have */
  size_t memory;
} TallyGpuInfo;

/* At least one TallyGpuInfo, by ordinal, or NULL and the reason why there is none. */
GArray *tally_cuda_list(GError **error);

/* FALSE if this build was made without nvcc. */
gboolean tally_cuda_has_kernels(void);
