#include "common/engine/engine.h"

#include "common/base/error.h"

/* About what starting CUDA takes. The CPU works meanwhile, so starting early loses little. */
#define START_SECONDS 0.4
#define PATIENCE_SECONDS 10
#define LONGEST_PAUSE_SECONDS 0.2

struct TallyEngine {
  TallyAccelerator *accelerator;
  GMutex lock;
  GThread *starter;
  int ordinal;
  double expected_seconds, patience_seconds;
  gint64 full_since; /* or 0 */
  gboolean started, failure_told;
  GError *problem;
};

TallyEngine *tally_engine_new(TallyAccelerator *accelerator) {
  TallyEngine *engine = g_new0(TallyEngine, 1);
  engine->accelerator = accelerator;
  engine->patience_seconds = PATIENCE_SECONDS;
  g_mutex_init(&engine->lock);
  return engine;
}

void tally_engine_free(TallyEngine *engine) {
  if (!engine)
    return;
  if (engine->starter)
    g_thread_join(engine->starter);
  engine->accelerator->free(engine->accelerator);
  g_clear_error(&engine->problem);
  g_mutex_clear(&engine->lock);
  g_free(engine);
}

TallyAccelerator *tally_engine_accelerator(TallyEngine *engine) {
  return engine->accelerator;
}

static void *start_gpu(void *data) {
  TallyEngine *engine = data;
  g_autoptr(GError) error = NULL;
  if (engine->accelerator->start(engine->accelerator, engine->ordinal, &error))
    g_atomic_int_set(&engine->started, TRUE);
  else
    tally_engine_give_up(engine, error);
  return NULL;
}

void tally_engine_warm_up(TallyEngine *engine, int ordinal) {
  g_mutex_lock(&engine->lock);
  if (!engine->starter) {
    engine->ordinal = ordinal;
    engine->starter = g_thread_new("start GPU", start_gpu, engine);
  }
  g_mutex_unlock(&engine->lock);
}

gboolean tally_engine_expect(TallyEngine *engine, double cpu_seconds) {
  g_mutex_lock(&engine->lock);
  engine->expected_seconds += cpu_seconds;
  const gboolean pays = engine->expected_seconds > START_SECONDS;
  g_mutex_unlock(&engine->lock);
  if (pays)
    tally_engine_warm_up(engine, 0);
  return cpu_seconds > START_SECONDS;
}

void tally_engine_await_gpu(TallyEngine *engine) {
  start_gpu(engine);
}

gboolean tally_engine_await_room(TallyEngine *engine) {
  const gint64 now = g_get_monotonic_time();
  g_mutex_lock(&engine->lock);
  if (!engine->full_since)
    engine->full_since = now;
  const gboolean waits =
      (double)(now - engine->full_since) / G_USEC_PER_SEC < engine->patience_seconds;
  g_mutex_unlock(&engine->lock);
  /* Two processes that retried in step could keep each other out. */
  if (waits)
    g_usleep((gulong)g_random_double_range(0, LONGEST_PAUSE_SECONDS * G_USEC_PER_SEC));
  return waits;
}

void tally_engine_found_room(TallyEngine *engine) {
  g_mutex_lock(&engine->lock);
  engine->full_since = 0;
  g_mutex_unlock(&engine->lock);
}

void tally_engine_set_patience(TallyEngine *engine, double seconds) {
  engine->patience_seconds = seconds;
}

gboolean tally_engine_gpu_ready(TallyEngine *engine) {
  g_mutex_lock(&engine->lock);
  const gboolean ready = g_atomic_int_get(&engine->started) && !engine->problem;
  g_mutex_unlock(&engine->lock);
  return ready;
}

void tally_engine_give_up(TallyEngine *engine, const GError *cause) {
  g_mutex_lock(&engine->lock);
  if (!engine->problem)
    engine->problem = g_error_copy(cause);
  g_mutex_unlock(&engine->lock);
}

char *tally_engine_problem(TallyEngine *engine) {
  g_mutex_lock(&engine->lock);
  char *message = engine->problem ? g_strdup(engine->problem->message) : NULL;
  g_mutex_unlock(&engine->lock);
  return message;
}

char *tally_engine_take_failure(TallyEngine *engine) {
  g_mutex_lock(&engine->lock);
  const gboolean news = !engine->failure_told && tally_error_is_gpu_failure(engine->problem);
  engine->failure_told |= news;
  g_mutex_unlock(&engine->lock);
  return news ? tally_engine_problem(engine) : NULL;
}
