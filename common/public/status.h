/* From the backend's errors to the public codes and this thread's message. */
#pragma once

#include "include/tally.h"

#include <glib.h>

/* TALLY_OK for NULL. */
TallyStatus tally_status_of(const GError *error);

/* Fails unless a pointer is set. `name` is that of the argument. */
gboolean tally_require(const void *pointer, const char *name, GError **error);

/* Copies a caller's struct, which begins with its size, into one of this release's. `first_size` is
 * what it had in the first. */
gboolean tally_read_struct(void *own, size_t own_size, const void *given, size_t first_size,
                           GError **error);
