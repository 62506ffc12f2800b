#define _GNU_SOURCE
#include "common/base/exit.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How C++ has a thread's objects destroyed, which `exit` does before all else. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library's names */
extern int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library);
extern void *__dso_handle;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void call(void *function) {
  ((void (*)(void))function)();
}

void tally_call_first_at_exit(void (*function)(void)) {
  if (syscall(SYS_gettid) == getpid())
    __cxa_thread_atexit_impl(call, (void *)function, &__dso_handle);
  (void)atexit(function);
}

static void end_process(int status, void *unused G_GNUC_UNUSED) {
  (void)fflush(NULL);
  _exit(status);
}

void tally_skip_exit_handlers(void) {
  on_exit(end_process, NULL);
}
