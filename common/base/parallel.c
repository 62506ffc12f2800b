#define _GNU_SOURCE
#include "common/base/parallel.h"

#include "common/base/pages.h"
#include "common/base/portable.h"

#include <sched.h>

enum {
  SCRATCH_ALIGNMENT = 64,
  /* Waking a thread takes as long as a short loop, so one that is done watches for more first. */
  LINGER_MICROSECONDS = 200
};

/* Shared with helpers that may wake up after the loop is over, hence counted. */
typedef struct {
  TallyTeam *team;
  TallyTask run;
  void *context;
  int count, next_task, next_worker, unfinished;
  GMutex lock;
  GCond finished;
} Loop;

void *tally_worker_scratch(TallyWorker *worker, size_t size) {
  if (size > worker->scratch_size) {
    g_aligned_free(worker->scratch);
    worker->scratch =
        g_aligned_alloc(1, tally_round_up(size, SCRATCH_ALIGNMENT), SCRATCH_ALIGNMENT);
    tally_with_huge_pages(worker->scratch, size);
    worker->scratch_size = size;
  }
  return worker->scratch;
}

void tally_team_init(TallyTeam *team, int threads, const int *cancelled) {
  *team = (TallyTeam){threads, cancelled, g_new0(TallyWorker, threads), {0}};
  for (int i = 0; i < threads; i++)
    team->workers[i].index = i;
}

void tally_team_clear(TallyTeam *team) {
  for (int i = 0; i < team->threads; i++)
    g_aligned_free(team->workers[i].scratch);
  g_aligned_free(team->shared.scratch);
  g_free(team->workers);
  *team = (TallyTeam){0};
}

static void clear_loop(void *data) {
  Loop *loop = data;
  g_mutex_clear(&loop->lock);
  g_cond_clear(&loop->finished);
}

static void take_tasks(Loop *loop) {
  const int worker = g_atomic_int_add(&loop->next_worker, 1);
  int done = 0;
  for (int task; (task = g_atomic_int_add(&loop->next_task, 1)) < loop->count; done++)
    if (!tally_team_is_cancelled(loop->team))
      loop->run(loop->context, task, &loop->team->workers[worker]);
  if (done > 0 && g_atomic_int_add(&loop->unfinished, -done) == done) {
    g_mutex_lock(&loop->lock);
    g_cond_signal(&loop->finished);
    g_mutex_unlock(&loop->lock);
  }
}

static struct {
  GThreadPool *pool;
  GAsyncQueue *invitations; /* a loop, once for each helper that it wants */
  int invited, lingering;
} helpers;

/* Waits a moment, without sleeping, for a count to become zero or to stop being so. */
static gboolean linger_until(const int *count, gboolean zero) {
  const gint64 end = g_get_monotonic_time() + LINGER_MICROSECONDS;
  while ((g_atomic_int_get(count) == 0) != zero) {
    if (g_get_monotonic_time() > end)
      return FALSE;
    g_thread_yield();
  }
  return TRUE;
}

static gboolean claim(int *count) {
  for (int seen; (seen = g_atomic_int_get(count)) > 0;)
    if (g_atomic_int_compare_and_exchange(count, seen, seen - 1))
      return TRUE;
  return FALSE;
}

/* A helper that cannot take itself off the lingering count has been counted on, and stays. */
static void help(void *token G_GNUC_UNUSED, void *unused G_GNUC_UNUSED) {
  for (;;) {
    Loop *loop = g_async_queue_pop(helpers.invitations);
    take_tasks(loop);
    g_atomic_rc_box_release_full(loop, clear_loop);
    g_atomic_int_inc(&helpers.lingering);
    while (!claim(&helpers.invited))
      if (!linger_until(&helpers.invited, FALSE) && claim(&helpers.lingering))
        return;
  }
}

static void *create_helpers(void *unused G_GNUC_UNUSED) {
  g_thread_pool_set_max_unused_threads(TALLY_MAX_THREADS);
  helpers.invitations = g_async_queue_new();
  return helpers.pool = g_thread_pool_new(help, NULL, -1, FALSE, NULL);
}

static void invite_helper(Loop *loop) {
  static GOnce created = G_ONCE_INIT;
  g_once(&created, create_helpers, NULL);
  g_async_queue_push(helpers.invitations, g_atomic_rc_box_acquire(loop));
  if (claim(&helpers.lingering))
    g_atomic_int_inc(&helpers.invited);
  else
    g_thread_pool_push(helpers.pool, &helpers, NULL);
}

void tally_parallel_for(TallyTeam *team, int count, TallyTask run, void *context) {
  Loop *loop = g_atomic_rc_box_new(Loop);
  *loop = (Loop){.team = team, .run = run, .context = context, .count = count, .unfinished = count};
  g_mutex_init(&loop->lock);
  g_cond_init(&loop->finished);
  for (int helper = 1; helper < MIN(team->threads, count); helper++)
    invite_helper(loop);
  take_tasks(loop);
  linger_until(&loop->unfinished, TRUE);
  g_mutex_lock(&loop->lock);
  while (g_atomic_int_get(&loop->unfinished) > 0)
    g_cond_wait(&loop->finished, &loop->lock);
  g_mutex_unlock(&loop->lock);
  g_atomic_rc_box_release_full(loop, clear_loop);
}

static void touch_page(void *memory, int page, TallyWorker *worker G_GNUC_UNUSED) {
  ((volatile char *)memory)[(size_t)page * TALLY_HUGE_PAGE] = 0;
}

void *tally_team_scratch(TallyTeam *team, size_t size) {
  if (size <= team->shared.scratch_size)
    return team->shared.scratch;
  /* With room to spare, since the first tile lacks part of its halo. */
  void *memory = tally_worker_scratch(&team->shared, size + size / 8);
  /* Threads that meet on a new huge page would each clear it. */
  tally_parallel_for(team, (int)(size / TALLY_HUGE_PAGE), touch_page, memory);
  return memory;
}

int tally_processor_count(void) {
  /* GLib before 2.80 ignores the affinity that clusters and containers set. */
  cpu_set_t allowed;
  const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : (int)g_get_num_processors();
  return MIN(count, TALLY_MAX_THREADS);
}
