/* Launchers that stand in for the filters' own. Each handles its workload's options only. */
#pragma once

#include "cuda/queue.h"

/* Ends with NULL. */
extern const TallyLauncher *const bench_baselines[];
