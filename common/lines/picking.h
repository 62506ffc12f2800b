/* From sorted peaks to lines, on the CPU. It is sequential by nature and takes little time, so the
 * reference and the tuned path share it. */
#pragma once

#include "common/lines/plan.h"

/* Clears the result, keeps the mask and accumulator in it if they are wanted, and picks the lines.
 * It sorts the peaks, and uses up the accumulator. */
void tally_pick_lines(const TallyHoughPlan *plan, TallyVoters voters, uint32_t *accumulator,
                      GArray *peaks, void *memory);
