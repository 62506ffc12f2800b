/* The GPU side of every stage and source that has one. */
#pragma once

#include "cuda/queue.h"

/* A list for each subject. Ends with NULL. */
extern const TallyLauncher *const tally_launchers[];
