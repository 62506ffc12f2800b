#define _GNU_SOURCE
#include "common/parallel.h"

#include "common/portable.h"

#include <sched.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SCRATCH_ALIGNMENT = 64, COPY_TASK_BYTES = 256 * 1024, CACHED_COPY_BYTES = 4 << 20 };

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
    if (!loop->team->cancelled || !g_atomic_int_get(loop->team->cancelled))
      loop->run(loop->context, task, &loop->team->workers[worker]);
  g_mutex_lock(&loop->lock);
  loop->unfinished -= done;
  if (loop->unfinished == 0)
    g_cond_signal(&loop->finished);
  g_mutex_unlock(&loop->lock);
}

static void help(void *loop, void *unused G_GNUC_UNUSED) {
  take_tasks(loop);
  g_atomic_rc_box_release_full(loop, clear_loop);
}

static void *create_pool(void *unused G_GNUC_UNUSED) {
  g_thread_pool_set_max_unused_threads(TALLY_MAX_THREADS);
  return g_thread_pool_new(help, NULL, -1, FALSE, NULL);
}

void tally_parallel_for(TallyTeam *team, int count, TallyTask run, void *context) {
  static GOnce pool = G_ONCE_INIT;
  Loop *loop = g_atomic_rc_box_new(Loop);
  *loop = (Loop){.team = team, .run = run, .context = context, .count = count, .unfinished = count};
  g_mutex_init(&loop->lock);
  g_cond_init(&loop->finished);
  for (int helper = 1; helper < MIN(team->threads, count); helper++)
    g_thread_pool_push(g_once(&pool, create_pool, NULL), g_atomic_rc_box_acquire(loop), NULL);
  take_tasks(loop);
  g_mutex_lock(&loop->lock);
  while (loop->unfinished > 0)
    g_cond_wait(&loop->finished, &loop->lock);
  g_mutex_unlock(&loop->lock);
  g_atomic_rc_box_release_full(loop, clear_loop);
}

int tally_processor_count(void) {
  /* GLib before 2.80 ignores the affinity that clusters and containers set. */
  cpu_set_t allowed;
  const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : (int)g_get_num_processors();
  return MIN(count, TALLY_MAX_THREADS);
}

typedef struct {
  const TallyCopy *copy;
  int rows_per_task, tasks_per_plane;
  gboolean large;
} SplitCopy;

/* Writing past the cache saves reading what is about to be overwritten. */
static void copy_uncached(char *to, const char *from, size_t size) {
  size_t done = 0;
#ifdef __SSE2__
  done = MIN(size, -(uintptr_t)to % 64);
  memcpy(to, from, done);
  for (; done + 64 <= size; done += 64) {
    TALLY_UNROLL
    for (int i = 0; i < 4; i++)
      _mm_stream_si128((__m128i *)(to + done) + i,
                       _mm_loadu_si128((const __m128i *)(from + done) + i));
  }
#endif
  memcpy(to + done, from + done, size - done);
}

static void copy_rows(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const SplitCopy *split = context;
  const TallyCopy *copy = split->copy;
  const int plane = task / split->tasks_per_plane;
  const int first = task % split->tasks_per_plane * split->rows_per_task;
  for (int row = first; row < MIN(first + split->rows_per_task, copy->rows); row++) {
    char *to = (char *)copy->to + plane * copy->to_plane + row * copy->to_row;
    const char *from = (const char *)copy->from + plane * copy->from_plane + row * copy->from_row;
    if (split->large)
      copy_uncached(to, from, copy->row_size);
    else
      memcpy(to, from, copy->row_size);
  }
#ifdef __SSE2__
  _mm_sfence();
#endif
}

void tally_parallel_copy(const TallyCopy *copy) {
  if (copy->row_size == 0)
    return;
  const size_t size = copy->row_size * copy->rows * copy->planes;
  SplitCopy split = {copy, (int)MAX(1, COPY_TASK_BYTES / copy->row_size), 0,
                     size > CACHED_COPY_BYTES};
  split.tasks_per_plane = tally_divide_up(copy->rows, split.rows_per_task);
  const size_t worthwhile = size / COPY_TASK_BYTES / 2;
  g_auto(TallyTeam) team;
  tally_team_init(&team, (int)CLAMP(worthwhile, 1, (size_t)tally_processor_count()), NULL);
  tally_parallel_for(&team, split.tasks_per_plane * copy->planes, copy_rows, &split);
}
