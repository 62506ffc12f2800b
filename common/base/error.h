/* The errors that Tally reports. */
#pragma once

#include <glib.h>

#define TALLY_ERROR (tally_error_quark())

typedef enum {
  TALLY_ERROR_OPTION,    /* the call is wrong, whatever the input */
  TALLY_ERROR_INPUT,     /* this input cannot be read or does not suit the options */
  TALLY_ERROR_OUTPUT,    /* the result cannot be stored */
  TALLY_ERROR_LIMIT,     /* the work does not fit a stated limit */
  TALLY_ERROR_NO_DEVICE, /* there is no GPU to try */
  TALLY_ERROR_DEVICE,    /* there is a GPU, and it failed */
  TALLY_ERROR_CANCELLED,
  TALLY_ERROR_DEVICE_FULL, /* the GPU failed for lack of memory */
  TALLY_ERROR_MEMORY,      /* the machine, or the memory option, has too little */
} TallyErrorCode;

GQuark tally_error_quark(void);

void tally_set_error(GError **error, TallyErrorCode code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

gboolean tally_error_is_full_gpu(const GError *error);
gboolean tally_error_is_gpu_failure(const GError *error);

/* Sets the error and is FALSE, for `return tally_fail(…)`. */
#define tally_fail(...) (tally_set_error(__VA_ARGS__), FALSE)
