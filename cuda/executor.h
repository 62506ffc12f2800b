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

/* Has the device want the modules that measuring such a tile shows it to lack. TRUE if any. */
gboolean tally_cuda_want_code(TallyDevice *device, const TallyStage *stage, TallyTile tile,
                              const TallyLauncher *const *launchers);
