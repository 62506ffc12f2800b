/* GLib's locks are made of futexes, in code that ThreadSanitizer does not see. These stand in front
 * of them and tell it what they order. */
#define _GNU_SOURCE
#include <glib.h>

#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#define GLIBS(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

void g_mutex_lock(GMutex *mutex) {
  GLIBS(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
  __tsan_release(mutex);
  GLIBS(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex) {
  __tsan_release(mutex);
  GLIBS(g_cond_wait)(condition, mutex);
  __tsan_acquire(mutex);
}

static _Thread_local struct {
  GOnce *once;
  GThreadFunc function;
} pending;

static void *run_once(void *argument) {
  GOnce *once = pending.once;
  void *result = pending.function(argument);
  __tsan_release((void *)&once->status);
  return result;
}

void *g_once_impl(GOnce *once, GThreadFunc function, void *argument) {
  pending.once = once;
  pending.function = function;
  void *result = GLIBS(g_once_impl)(once, run_once, argument);
  __tsan_acquire((void *)&once->status);
  return result;
}
#endif
