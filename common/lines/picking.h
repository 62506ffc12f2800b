/* From sorted peaks to lines, on the CPU. Each peak is traced only if those before it have left
 * it standing, so this is sequential, and the reference and the tuned path share it. */
#pragma once

#include "common/base/memory.h"
#include "common/lines/plan.h"

/* Clears the result, keeps the mask and accumulator in it if they are wanted, and picks the lines.
 * It sorts the peaks, and uses up the accumulator. FALSE if memory is short. */
gboolean tally_pick_lines(const TallyHoughRun *run, TallyVoters voters, uint32_t *accumulator,
                          TallyList *peaks, void *memory);
