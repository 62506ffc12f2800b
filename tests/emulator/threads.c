#include "tests/emulator/threads.h"

#include <string.h>

enum { WARP = 32, STACK_BYTES = 64 * 1024, UNDEFINED_BYTE = 0xA5 };

/* AddressSanitizer would take these jumps between stacks for an exception. */
#define SWITCHES_STACKS __attribute__((noinline, no_sanitize("address", "undefined")))

typedef struct {
  int waiting, expected;
} Barrier;

typedef struct {
  void *resume[5];
  void *stack;
  Barrier *blocked_at;

  uint64_t offered[2]; /* to the warp; two take turns, so that an exchange needs one barrier */
  int turn;
  gboolean finished;
} Thread;

EmulatedState emulated;

static Thread threads[EMULATED_MAX_THREADS];
static Barrier block_barrier, warp_barriers[EMULATED_MAX_THREADS / WARP];
static void *scheduler[5];
static EmulatedKernel running_kernel;
static const void *running_arguments;

static SWITCHES_STACKS void thread_main(void);

#ifdef G_OS_WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static void switch_stacks(void **from, void **to) {
  static _Thread_local void *launcher;
  if (from == scheduler) {
    launcher = launcher ? launcher : ConvertThreadToFiber(NULL);
    *from = launcher;
  }
  SwitchToFiber(*to);
}

static void enter_fiber(void *unused G_GNUC_UNUSED) {
  thread_main();
}

static void start_thread(Thread *thread) {
  thread->stack = thread->resume[0] = CreateFiberEx(0, STACK_BYTES, 0, enter_fiber, NULL);
  switch_stacks(scheduler, thread->resume);
}
#else
#include <ucontext.h>

/* swapcontext() makes a system call each time, which is a hundred times slower. */
static SWITCHES_STACKS void jump(void **to) {
  __builtin_longjmp(to, 1);
}

/* Called through a pointer, or GCC would see which registers it spares and keep values in them. */
static void (*volatile const leave)(void **to) = jump;

static SWITCHES_STACKS void switch_stacks(void **from, void **to) {
  if (__builtin_setjmp(from) == 0)
    leave(to);
}

static SWITCHES_STACKS void start_thread(Thread *thread) {
  static ucontext_t context;
  thread->stack = g_malloc(STACK_BYTES);
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = thread->stack, .ss_size = STACK_BYTES};
  makecontext(&context, thread_main, 0);
  if (__builtin_setjmp(scheduler) == 0)
    setcontext(&context);
}
#endif

static SWITCHES_STACKS void thread_main(void) {
  for (Thread *self = &threads[emulated.thread.x];;) {
    running_kernel(running_arguments);
    self->finished = TRUE;
    switch_stacks(self->resume, scheduler);
  }
}

static void wait_at(Barrier *barrier) {
  Thread *self = &threads[emulated.thread.x];
  self->blocked_at = barrier;
  barrier->waiting++;
  switch_stacks(self->resume, scheduler);
}

void emulated_block_barrier(void) {
  wait_at(&block_barrier);
}

void emulated_warp_barrier(void) {
  wait_at(&warp_barriers[emulated.thread.x / WARP]);
}

uint64_t emulated_warp_exchange(uint64_t value, int lane) {
  Thread *self = &threads[emulated.thread.x];
  const int turn = self->turn ^= 1;
  self->offered[turn] = value;
  emulated_warp_barrier();
  return threads[emulated.thread.x / WARP * WARP + lane].offered[turn];
}

uint32_t emulated_warp_ballot(gboolean flag) {
  const Thread *warp = &threads[emulated.thread.x / WARP * WARP];
  uint32_t bits = (uint32_t)emulated_warp_exchange(flag, 0);
  for (int lane = 1, turn = threads[emulated.thread.x].turn; lane < WARP; lane++)
    bits |= (uint32_t)warp[lane].offered[turn] << lane;
  return bits;
}

static gboolean open_if_full(Barrier *barrier, unsigned first, unsigned count) {
  if (barrier->waiting == 0 || barrier->waiting < barrier->expected)
    return FALSE;
  barrier->waiting = 0;
  for (Thread *thread = threads + first; thread < threads + first + count; thread++)
    thread->blocked_at = NULL;
  return TRUE;
}

/* Runs a warp until it ends or reaches the block's barrier. Running each thread as far as it can
 * go, forwards in some blocks and backwards in others, shows up a missing barrier. */
static void run_warp(unsigned warp, gboolean backwards) {
  do {
    for (unsigned i = 0; i < WARP; i++) {
      emulated.thread.x = warp * WARP + (backwards ? WARP - 1 - i : i);
      Thread *thread = &threads[emulated.thread.x];
      if (thread->finished || thread->blocked_at)
        continue;
      if (thread->stack)
        switch_stacks(scheduler, thread->resume);
      else
        start_thread(thread);
      block_barrier.expected -= thread->finished;
      warp_barriers[warp].expected -= thread->finished;
    }
  } while (open_if_full(&warp_barriers[warp], warp * WARP, WARP));
}

static void run_block(void) {
  const unsigned count = emulated.block_size.x, warps = count / WARP;
  const gboolean backwards = (emulated.block.x + emulated.block.y + emulated.block.z) % 2 == 1;
  block_barrier = (Barrier){0, (int)count};
  for (unsigned i = 0; i < count; i++) {
    threads[i].finished = FALSE;
    threads[i].turn = 0;
    warp_barriers[i / WARP] = (Barrier){0, WARP};
  }
  do {
    for (unsigned i = 0; i < warps; i++)
      run_warp(backwards ? warps - 1 - i : i, backwards);
  } while (open_if_full(&block_barrier, 0, count));
  if (block_barrier.expected > 0)
    g_error("the emulated kernel's threads wait at different barriers");
}

void emulated_launch(EmulatedKernel kernel, const void *arguments, EmulatedIndex grid,
                     unsigned thread_count, size_t shared_bytes) {
  g_assert(thread_count % WARP == 0);
  g_autofree void *shared = g_malloc(shared_bytes);
  emulated =
      (EmulatedState){.block_size = {thread_count, 1, 1}, .grid_size = grid, .shared = shared};
  running_kernel = kernel;
  running_arguments = arguments;
  for (emulated.block.z = 0; emulated.block.z < grid.z; emulated.block.z++)
    for (emulated.block.y = 0; emulated.block.y < grid.y; emulated.block.y++)
      for (emulated.block.x = 0; emulated.block.x < grid.x; emulated.block.x++) {
        if (shared)
          memset(shared, UNDEFINED_BYTE, shared_bytes);
        run_block();
      }
}
