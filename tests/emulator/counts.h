/* What the emulated driver has been asked to do, for tests that look it up by name. */
#pragma once

#include <stddef.h>

typedef struct {
  size_t bytes_to_host, bytes_to_device;
  size_t launches, launches_on_default_stream;
} EmulatedCounts;
