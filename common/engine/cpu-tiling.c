#include "common/engine/cpu-tiling.h"

#include "common/engine/in-place.h"

/* New memory has to be cleared, so a tile takes only as much as its threads clear quickly. */
#define BYTES_PER_THREAD (8.0 * 1024 * 1024)
/* Progress is shown after each tile. */
#define NANOSECONDS_PER_THREAD 2.5e8
#define MOST_CELLS 0x1p24

enum { ROW_MULTIPLE = 32, SLOTS = 2 };

static gboolean works_in_place(const TallyStage *stage) {
  TallyTile all = {.cells = stage->area};
  return !stage->whole && !stage->reads && stage->inputs[0]->pixels &&
         tally_tile_aim_at_sink(stage, &all);
}

/* What each row of cells adds to the scratch, and to the inputs that have to be copied. */
static double bytes_per_row(const TallyStage *stage) {
  const TallyRect padded = tally_pixels_around(stage->area, stage->step, stage->halo),
                  pixels =
                      tally_rect_intersect(padded, tally_image_bounds(&stage->inputs[0]->info));
  size_t per_pixel = stage->cpu_scratch.per_pixel;
  for (int i = 0; i < TALLY_MAX_INPUTS; i++)
    if (stage->inputs[i] && !tally_source_in_place(stage->inputs[i], pixels))
      per_pixel += SLOTS * tally_pixel_size(&stage->inputs[i]->info);
  return (double)stage->cpu_scratch.per_cell * stage->area.width +
         (double)per_pixel * padded.width * stage->step;
}

TallyTiling tally_tiling_for_cpu(const TallyTiling *planned, size_t budget) {
  const TallyStage *stage = planned->stage;
  const TallyRect area = stage->area;
  TallyTiling tiling = *planned;
  if (!works_in_place(stage))
    return tiling;
  /* The threads' own scratch may take half of the budget. */
  const double bytes = MIN(BYTES_PER_THREAD * tiling.threads,
                           (double)budget / 4 - (double)stage->cpu_scratch.fixed),
               halo_rows = stage->sideways ? 0 : 2.0 * stage->halo / stage->step,
               rows_by_memory = bytes / MAX(bytes_per_row(stage), 1) - halo_rows,
               cells_by_time = NANOSECONDS_PER_THREAD * tiling.threads /
                               MAX(stage->cpu_nanoseconds_per_cell, 1),
               rows_by_time = MIN(cells_by_time, MOST_CELLS) / area.width;
  const int most_rows =
      (int)MAX(0, MIN(rows_by_memory, rows_by_time)) / ROW_MULTIPLE * ROW_MULTIPLE;
  if (most_rows < tiling.height)
    return tiling;
  /* Of about one height, so that the last is not too small to share out. */
  const int height = tally_divide_up(area.height, tally_divide_up(area.height, most_rows));
  tally_tiling_force(&tiling, area.width, (int)tally_round_up(height, ROW_MULTIPLE));
  return tiling;
}
