/* crowd COMMAND... runs a command while all but 1 GB of the first GPU's memory is taken. */
#include "cuda/device.h"

#include <stdlib.h>

#define SPARED_BYTES ((size_t)1000 * 1000 * 1000)
#define SMALLEST_PIECE ((size_t)2 << 20)

/* The memory stays taken until the process ends. */
static gboolean take_memory(GError **error) {
  TallyDevice *device = tally_device_open(0, FALSE, error);
  void *spared, *taken;
  if (!device || !tally_device_enter(device, error) ||
      !TALLY_CUDA(device->driver, error, mem_alloc, &spared, SPARED_BYTES))
    return FALSE;
  size_t total = 0;
  for (size_t piece = device->info.memory; piece >= SMALLEST_PIECE; piece /= 2)
    while (total < device->info.memory && device->driver->mem_alloc(&taken, piece) == CUDA_SUCCESS)
      total += piece;
  g_printerr("crowd: took %zu MB of the %s\n", total >> 20, device->info.name);
  return TALLY_CUDA(device->driver, error, mem_free, spared);
}

int main(int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  int status;
  if (argc > 1 && take_memory(&error) &&
      g_spawn_sync(NULL, argv + 1, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
                   &error) &&
      g_spawn_check_wait_status(status, &error))
    return EXIT_SUCCESS;
  g_printerr("crowd: %s\n", error ? error->message : "name a command to run");
  return EXIT_FAILURE;
}
