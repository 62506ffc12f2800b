/* Tests that need a GPU, real or emulated. */
#pragma once

#include <glib.h>

/* Adds /gpu/NAME, which skips without a GPU, or /emulated-gpu/NAME under the emulated driver. */
void test_add_gpu(const char *name, const void *data, GTestDataFunc test);

gboolean test_is_emulated(void);
