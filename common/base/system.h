/* What depends on the operating system, but for how a process exits. */
#pragma once

#include <glib.h>
#include <pthread.h>

enum { TALLY_MAX_THREADS = 256, TALLY_HUGE_PAGE = 2 << 20 };

/* The processors that this process may use, and has the addresses to run threads on. */
int tally_processor_count(void);

/* The machine's memory, or less under a container's limit or the process's own. */
size_t tally_usable_memory(void);

/* The lowest memory limit of a process's control groups, or SIZE_MAX. `groups` names the file that
 * lists them, and `mount` their folder. */
size_t tally_container_memory(const char *groups, const char *mount);

/* Asks for huge pages under a new block, so that it is several times faster to touch. */
void *tally_with_huge_pages(void *memory, size_t size);

/* Of the library, or of the program that it is linked into. */
char *tally_library_folder(void);

/* The thread takes none of the host's signals. FALSE if the system refuses it. */
gboolean tally_thread_start(pthread_t *thread, void *(*run)(void *), void *data);

/* Has a function called in each child of a fork, where the other threads are gone. */
void tally_watch_forks(void (*in_child)(void *data), void *data);
void tally_unwatch_forks(void *data);

int tally_process_id(void);

/* A clock that is very quick to read, and right to a few milliseconds. */
gint64 tally_rough_microseconds(void);
