/* The `boxes` stage on a GPU. */
#include "cuda/light/launch.h"
#include "common/straighten/boxes.h"
#include "cuda/embed.h"

TALLY_EMBED(tally_straighten_module, "cuda/straighten/kernels.fatbin");

static void launch(TallyQueue *queue, const void *plan, const TallyTile *tile) {
  TallyBoxTile work = tally_box_tile(plan, tile);
  tally_queue_launch(queue, tally_straighten_module, "average_boxes", tally_grid_over(tile->cells),
                     &work);
}

const TallyLauncher tally_straighten_launchers[] = {{"boxes", .launch = launch}, {0}};
