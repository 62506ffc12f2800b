#include "common/base/copy.h"

#include "common/base/parallel.h"
#include "common/base/portable.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { COPY_TASK_BYTES = 256 * 1024, CACHED_COPY_BYTES = 2 << 20 };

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
