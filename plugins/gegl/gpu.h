/* The process's GPU. It starts in the background, and rests for a while after a failure. */
#pragma once

#include "include/tally.h"

#include <glib.h>

typedef struct {
  TallyContext *context;
  int ordinal;
} TallyLiveGpu;

/* A new reference, or NULL while the CPU must do. Starting loads this filter's kernels. */
TallyLiveGpu *tally_live_gpu_get(const char *filter);
void tally_live_gpu_unref(TallyLiveGpu *gpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyLiveGpu, tally_live_gpu_unref)

/* Tells the user. The next GPU will have a new context, as some failures last as long as that. */
void tally_live_gpu_failed(TallyLiveGpu *gpu, const char *cause);

/* Never closed. */
TallyContext *tally_live_cpu(void);
