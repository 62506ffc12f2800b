/* Launchers that stand in for the filters' own. Each handles its workload's options only. */
#pragma once

#include "cuda/queue.h"

/* Ends with NULL. */
extern const TallyLauncher bench_baselines[];

/* These run Canny, or else the voting, BENCH_REPEATS more times, which shows that step's own time.
 */
enum { BENCH_REPEATS = 4 };
extern const TallyLauncher bench_repeaters[];
