/* Runs a stage's tiles on a GPU. */
#pragma once

#include "common/engine/executor.h"
#include "cuda/device.h"
#include "cuda/queue.h"

/* It takes over the caller's hold on the device, also if it fails. Until it is closed, the device's
 * context is the calling thread's. */
TallyExecutor *tally_cuda_executor_new(TallyDevice *device, const TallyGpuTarget *target,
                                       const TallyStage *stage,
                                       const TallyLauncher *const *launchers, GError **error);
