/* The CUDA backend, as the programs see it. */
#pragma once

#include "common/engine/executor.h"
#include "cuda/device.h"
#include "cuda/queue.h"

/* For a process in which no one else uses CUDA, so that its context can be made smaller. */
TallyAccelerator *tally_cuda_new(void);

/* For someone else's process. It changes none of CUDA's settings. */
TallyAccelerator *tally_cuda_new_as_guest(void);

/* With other launchers than the filters', such as tests have. */
TallyAccelerator *tally_cuda_new_with(const TallyLauncher *launchers);

/* FALSE if this build was made without nvcc. */
gboolean tally_cuda_has_kernels(void);
