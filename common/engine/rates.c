#include "common/engine/rates.h"

#include <math.h>

/* Until a device has been timed twice, it may be this much faster than it seems. */
#define DOUBT 2
/* A tie goes to the GPU, which leaves the processors to others. */
#define GPU_ALLOWANCE 1.2
/* A card may have been slow because it was busy. It is tried again once the CPU has worked this
 * many times as long as its last try took, which costs a few percent. */
#define CPU_TIME_PER_TRY 64
/* The CPU may be faster than was declared. If it has never been timed, it gets one try once the GPU
 * has worked this many times as long as that should take. */
#define GPU_TIME_PER_TRY 16

/* Seconds for a declared nanosecond. The better of the last two counts, so that one stall does not
 * lose a device its work. */
typedef struct {
  double last, before;
  gboolean timed;
} Pace;

struct TallyContest {
  GMutex *lock;
  Pace cpu, gpu;
  double gpu_seconds, seconds_to_next_try;
};

struct TallyRates {
  GMutex lock;
  GHashTable *contests; /* by kind of work */
};

TallyRates *tally_rates_new(void) {
  TallyRates *rates = g_new(TallyRates, 1);
  g_mutex_init(&rates->lock);
  rates->contests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  return rates;
}

void tally_rates_free(TallyRates *rates) {
  g_hash_table_unref(rates->contests);
  g_mutex_clear(&rates->lock);
  g_free(rates);
}

/* A GPU gains with the cost of a cell and the number of cells, and loses with their bytes. */
static char *kind_of(const TallyStage *stage, int threads) {
  const int cost_class = ilogb(1 + stage->cpu_nanoseconds_per_cell),
            size_class = ilogb((double)tally_rect_area(stage->area)) / 2;
  return g_strdup_printf("%s %d %d %zu %d", stage->name, cost_class, size_class,
                         tally_pixel_size(&stage->inputs[0]->info) + stage->result.per_cell,
                         threads);
}

TallyContest *tally_rates_contest(TallyRates *rates, const TallyStage *stage, int threads) {
  g_autofree char *kind = kind_of(stage, threads);
  g_mutex_lock(&rates->lock);
  TallyContest *contest = g_hash_table_lookup(rates->contests, kind);
  if (!contest) {
    const double declared = 1e-9 / threads;
    contest = g_new(TallyContest, 1);
    *contest = (TallyContest){.lock = &rates->lock, .cpu = {declared, declared / DOUBT, FALSE}};
    g_hash_table_insert(rates->contests, g_steal_pointer(&kind), contest);
  }
  g_mutex_unlock(&rates->lock);
  return contest;
}

static double best_of(Pace pace) {
  return MIN(pace.last, pace.before);
}

void tally_contest_note(TallyContest *contest, gboolean on_gpu, double seconds, double work) {
  const double latest = seconds / work;
  g_mutex_lock(contest->lock);
  Pace *pace = on_gpu ? &contest->gpu : &contest->cpu;
  *pace = (Pace){latest, pace->timed ? pace->last : latest / DOUBT, TRUE};
  if (on_gpu) {
    contest->gpu_seconds += seconds;
    contest->seconds_to_next_try = CPU_TIME_PER_TRY * seconds;
  } else {
    contest->seconds_to_next_try -= seconds;
  }
  /* A device with no pace seems the faster. */
  if (contest->seconds_to_next_try < 0)
    contest->gpu = (Pace){0};
  if (!contest->cpu.timed && contest->gpu_seconds > GPU_TIME_PER_TRY * contest->cpu.last * work)
    contest->cpu = (Pace){0};
  g_mutex_unlock(contest->lock);
}

gboolean tally_contest_favours_gpu(TallyContest *contest) {
  g_mutex_lock(contest->lock);
  const gboolean favours = best_of(contest->gpu) <= GPU_ALLOWANCE * best_of(contest->cpu);
  g_mutex_unlock(contest->lock);
  return favours;
}
