#define _GNU_SOURCE
#include "common/base/system.h"

#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* glibc reserves 64 MB of addresses for each thread's heap, and the work needs as much again. */
#define ADDRESSES_PER_THREAD ((size_t)160 << 20)

static size_t process_limit(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

int tally_processor_count(void) {
  /* GLib before 2.80 ignores the affinity that clusters and containers set. */
  cpu_set_t allowed;
  const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : (int)g_get_num_processors();
  const size_t room = process_limit(RLIMIT_AS) / ADDRESSES_PER_THREAD;
  return MIN(count, (int)CLAMP(room, 1, TALLY_MAX_THREADS));
}

static size_t number_in_file(const char *path) {
  g_autofree char *text = NULL;
  guint64 number;
  return g_file_get_contents(path, &text, NULL, NULL) &&
                 g_ascii_string_to_unsigned(g_strstrip(text), 10, 1, SIZE_MAX, &number, NULL)
             ? number
             : SIZE_MAX;
}

/* A group is bound by the limits of all those above it. */
static size_t lowest_limit(const char *mount, const char *group, const char *file) {
  g_autofree char *path = g_build_filename(mount, group, file, NULL);
  g_autofree char *parent = g_path_get_dirname(group);
  const size_t own = number_in_file(path),
               above = g_str_equal(parent, group) ? SIZE_MAX : lowest_limit(mount, parent, file);
  return MIN(own, above);
}

size_t tally_container_memory(const char *groups, const char *mount) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(groups, &text, NULL, NULL))
    return SIZE_MAX;
  g_autofree char *version_1_mount = g_build_filename(mount, "memory", NULL);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  size_t lowest = SIZE_MAX;
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers, group */
    if (g_strv_length(fields) < 3 || (*fields[1] && !g_str_equal(fields[1], "memory")))
      continue;
    const size_t limit = *fields[1]
                             ? lowest_limit(version_1_mount, fields[2], "memory.limit_in_bytes")
                             : lowest_limit(mount, fields[2], "memory.max");
    lowest = MIN(lowest, limit);
  }
  return lowest;
}

static size_t machine_memory;

static void read_machine_memory(void) {
  const size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
               container = tally_container_memory("/proc/self/cgroup", "/sys/fs/cgroup");
  machine_memory = MIN(physical, container);
}

size_t tally_usable_memory(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_machine_memory);
  const size_t addresses = process_limit(RLIMIT_AS), data = process_limit(RLIMIT_DATA);
  return MIN(machine_memory, MIN(addresses, data));
}

void *tally_with_huge_pages(void *memory, size_t size) {
  const size_t skipped = -(uintptr_t)memory % TALLY_HUGE_PAGE;
  if (memory && size >= skipped + TALLY_HUGE_PAGE)
    madvise((char *)memory + skipped, (size - skipped) / TALLY_HUGE_PAGE * TALLY_HUGE_PAGE,
            MADV_HUGEPAGE);
  return memory;
}

char *tally_library_folder(void) {
  Dl_info library;
  g_autofree char *path =
      dladdr(&machine_memory, &library) ? realpath(library.dli_fname, NULL) : NULL;
  return path ? g_path_get_dirname(path) : NULL;
}

gboolean tally_thread_start(pthread_t *thread, void *(*run)(void *), void *data) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
    sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const gboolean started = pthread_create(thread, NULL, run, data) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

typedef struct {
  void (*in_child)(void *data);
  void *data;
} ForkWatch;

static pthread_mutex_t watches_lock = PTHREAD_MUTEX_INITIALIZER;
static GArray *watches;

static void lock_watches(void) {
  pthread_mutex_lock(&watches_lock);
}

static void unlock_watches(void) {
  pthread_mutex_unlock(&watches_lock);
}

static void tell_watchers(void) {
  for (guint i = 0; i < watches->len; i++)
    g_array_index(watches, ForkWatch, i).in_child(g_array_index(watches, ForkWatch, i).data);
  unlock_watches();
}

static void start_watching(void) {
  watches = g_array_new(FALSE, FALSE, sizeof(ForkWatch));
  pthread_atfork(lock_watches, unlock_watches, tell_watchers);
}

void tally_watch_forks(void (*in_child)(void *data), void *data) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_watching);
  lock_watches();
  g_array_append_vals(watches, &(ForkWatch){in_child, data}, 1);
  unlock_watches();
}

void tally_unwatch_forks(void *data) {
  lock_watches();
  for (guint i = 0; i < watches->len; i++)
    if (g_array_index(watches, ForkWatch, i).data == data)
      g_array_remove_index_fast(watches, i);
  unlock_watches();
}

int tally_process_id(void) {
  return getpid();
}

gint64 tally_rough_microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (gint64)now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}
