/* The one parallel-for that all CPU work goes through. */
#pragma once

#include <glib.h>

enum { TALLY_MAX_THREADS = 256 };

/* One thread's share of a loop. */
typedef struct {
  int index; /* below the team's thread count */
  void *scratch;
  size_t scratch_size;
} TallyWorker;

/* Memory that this worker keeps from task to task. Its contents are undefined. */
void *tally_worker_scratch(TallyWorker *worker, size_t size);

/* Workers that run one loop at a time. */
typedef struct {
  int threads;
  const int *cancelled; /* once it is set, tasks not yet begun are skipped; may be NULL */
  TallyWorker *workers;
  TallyWorker shared; /* holds the scratch of the whole team */
} TallyTeam;

void tally_team_init(TallyTeam *team, int threads, const int *cancelled);
void tally_team_clear(TallyTeam *team);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyTeam, tally_team_clear)

static inline gboolean tally_team_is_cancelled(const TallyTeam *team) {
  return team->cancelled && g_atomic_int_get(team->cancelled);
}

typedef void (*TallyTask)(void *context, int task, TallyWorker *worker);

/* Runs tasks 0 to count − 1, the caller among the workers, and returns when all are done. */
void tally_parallel_for(TallyTeam *team, int count, TallyTask run, void *context);

/* Memory for all of a loop's tasks, which the team keeps. Its contents are undefined. */
void *tally_team_scratch(TallyTeam *team, size_t size);

/* The processors that this process may use. */
int tally_processor_count(void);
