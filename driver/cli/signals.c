#include "driver/cli/signals.h"

#include "common/base/i18n.h"
#include "driver/cli/console.h"
#include "driver/files/staged-file.h"

#include <signal.h>

static GMutex rescue_lock;
static void (*rescue)(void *context);
static void *rescue_context;

void tally_on_interruption(void (*save)(void *context), void *context) {
  g_mutex_lock(&rescue_lock);
  rescue = save;
  rescue_context = context;
  g_mutex_unlock(&rescue_lock);
}

static void *await_signal(void *signals) {
  int caught;
  sigwait(signals, &caught);
  g_mutex_lock(&rescue_lock); /* for good, so that its context is not freed */
  tally_say("%s", _("Interrupted"));
  if (rescue)
    rescue(rescue_context);
  tally_remove_staged_files(FALSE);
  /* Dying of the signal lets a calling shell stop its own loop. */
  pthread_sigmask(SIG_UNBLOCK, signals, NULL);
  (void)raise(caught);
  return NULL;
}

static void after_crash(int caught) {
  tally_remove_staged_files(TRUE);
  (void)raise(caught);
}

/* Not if nohup ignores it, or a sanitizer handles it. */
static gboolean is_unclaimed(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

void tally_clean_up_on_signals(void) {
  static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGUSR1, SIGUSR2};
  /* GLib traps or aborts when memory runs out, and a decoder can crash on a damaged file. */
  static const int crashes[] = {SIGABRT, SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  static sigset_t signals;
  sigemptyset(&signals);
  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
    if (is_unclaimed(endings[i]))
      sigaddset(&signals, endings[i]);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
    if (is_unclaimed(crashes[i]))
      sigaction(crashes[i],
                &(struct sigaction){.sa_handler = after_crash, .sa_flags = SA_RESETHAND}, NULL);
  /* A closed pipe or a size limit then shows as a failed write. */
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  g_thread_unref(g_thread_new("signals", await_signal, &signals));
}
