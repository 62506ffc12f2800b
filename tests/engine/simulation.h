/* A stage that copies a picture in simulated time, on the CPU or on an emulated card of any speed.
 */
#pragma once

#include "common/engine/job.h"

enum { SIMULATED_TILES = 200 };

typedef struct Simulation Simulation;
struct Simulation {
  TallyEngine *engine;
  /* Seconds for a tile: what the stage declares, and what each device takes. */
  double declared, on_cpu, on_gpu;
  gboolean whole; /* all as one tile, which takes as long as they would */
  double progress_to;
  void (*after_tile)(Simulation *simulation, int delivered);
  void (*poll)(Simulation *simulation);
  int cancelled;

  /* Of the last run. */
  int cpu_tiles, gpu_tiles, delivered, notices;
  GArray *forecasts; /* of SimulatedForecast */
};

typedef struct {
  int delivered; /* by then */
  double seconds;
} SimulatedForecast;

/* There is one at a time. */
Simulation *simulation_new(double declared, double on_cpu, double on_gpu);
void simulation_free(Simulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)

/* Checks the copy, unless it fails. */
gboolean simulation_try(Simulation *simulation, const char *device, GError **error);
void simulation_run(Simulation *simulation, const char *device);

/* Until the GPU is neither starting nor loading. */
void simulation_settle(Simulation *simulation);
