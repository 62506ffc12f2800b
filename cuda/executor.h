/* Runs a stage's tiles through a device's ring. */
#pragma once

#include "cuda/device.h"
#include "cuda/queue.h"

/* Takes over the caller's hold on the device, even if it fails. */
TallyExecutor *tally_cuda_executor_new(TallyDevice *device, const TallyStage *stage,
                                       const TallyLauncher *launcher, GError **error);
