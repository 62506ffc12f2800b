/* The stages that select by texture, on a GPU. */
#include "cuda/light/launch.h"
#include "common/select/marks.h"
#include "common/select/outline.h"
#include "common/select/sums.h"
#include "cuda/embed.h"
#include "cuda/select/arguments.h"

TALLY_EMBED(tally_select_module, "cuda/select/kernels.fatbin");

static void count_marked(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  const TallyMarkingWork work = tally_marking_work(plan, tile);
  tally_queue_launch(queue, tally_select_module, "count_marked", tally_grid_over(work.patches),
                     &work);
}

static void sum_patches(TallyQueue *queue, const void *patches, const TallyTile *tile) {
  const TallySummingWork work =
      tally_summing_work(patches, tile, tally_queue_scratch(queue, tally_summing_scratch(tile)));
  for (int scale = 0; scale < TALLY_SCALES; scale++)
    tally_queue_launch(queue, tally_select_module, "blur_lumas", tally_grid_over(work.cells),
                       &(TallyBlurArguments){work, scale});
  tally_queue_launch(queue, tally_select_module, "sum_patches", tally_grid_over(work.patches),
                     &work);
}

static void outline(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  TallyOutliningWork work = tally_outlining_work(plan, tile);
  TallyEnlarging *patches = &work.plan.patches;
  patches->cells = tally_queue_table(queue, patches->cells,
                                     sizeof(TallyDepthCell) * tally_rect_area(patches->held));
  tally_queue_launch(queue, tally_select_module, "outline_cells", tally_grid_over(work.cells),
                     &work);
}

const TallyLauncher tally_select_launchers[] = {{"select-marks", .launch = count_marked},
                                                {"select-sums", .launch = sum_patches},
                                                {"select-outline", .launch = outline},
                                                {0}};
