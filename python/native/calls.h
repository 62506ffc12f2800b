/* A call into the library, during which other Python threads run and Ctrl-C works. */
#pragma once

#include "python-api.h"

#include <stdbool.h>
#include <tally.h>

typedef struct {
  TallyControl control;
  PyThreadState *thread;
  double last_check; /* for signals, in seconds */
} Call;

/* Adds GpuError to the module. */
bool add_exceptions(PyObject *module);

/* Raises what a failure means. */
bool succeeded(TallyStatus status);

/* Only the main thread handles signals, so only there is a call interruptible. */
void set_main_thread(uint64_t ident);

/* Releases the GIL. */
void begin_call(Call *call, void *stream);

/* Takes the GIL again. False if an exception is raised, which a signal's handler may have done even
 * though the library succeeded. */
bool end_call(Call *call, TallyStatus status);
