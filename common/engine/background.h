/* A thread for a slow call into a GPU's driver, which cannot be interrupted. The process's exit
 * waits for it, since the driver is taken apart then. */
#pragma once

#include "common/base/system.h"

/* It starts as zeros. One thread at a time may start or join it. */
typedef struct {
  pthread_t thread;
  gboolean joinable;
  int running; /* atomic */
  void (*run)(void *data);
  void *data;
} TallyBackground;

/* It must not be running. FALSE if the system refuses the thread. */
gboolean tally_background_start(TallyBackground *background, void (*run)(void *data), void *data);
void tally_background_join(TallyBackground *background);

/* The process's exit will not wait, and will leave out its handlers instead. */
void tally_background_abandon_all(void);

static inline gboolean tally_background_is_running(const TallyBackground *background) {
  return g_atomic_int_get(&background->running);
}
