/* The order of the `warp` stage's inputs. Its plan is a TallyWarp. */
#pragma once

#include "common/engine/stage.h"
#include "common/warp/landing.h"

enum { TALLY_WARP_IMAGE, TALLY_WARP_DEPTHS, TALLY_WARP_FLOWS };

static inline TallyWarpFrame tally_warp_frame(const TallyTile *tile) {
  return (TallyWarpFrame){.cells = tile->cells,
                          .pixels = tile->pixels,
                          .image = tile->inputs[TALLY_WARP_IMAGE],
                          .depths = tile->inputs[TALLY_WARP_DEPTHS],
                          .flows = tile->inputs[TALLY_WARP_FLOWS],
                          .result = tile->result};
}
