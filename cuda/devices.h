/* The devices that a user can choose among. */
#pragma once

#include "common/report/record.h"

/* A TallyRecord for the CPU and for each GPU, or one that says why there is none. Each has
 * `device`, `usable` and `description`. */
GPtrArray *tally_device_records(void);
