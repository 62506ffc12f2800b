/* From sorted peaks to lines, on the CPU. A peak counts only if those before it have left it
 * standing, so this is sequential, and the reference and the tuned path share it. */
#pragma once

#include "common/base/memory.h"
#include "common/base/parallel.h"
#include "common/lines/plan.h"

typedef struct TallyPicking TallyPicking;
struct TallyPicking {
  const TallyHoughRun *run;
  TallyVoters voters;
  uint32_t *accumulator; /* which is used up */
  TallyList *peaks;      /* which are sorted */
  TallyTeam *team;
  /* Takes the votes of some TallyPoints out of the accumulator, or stops the team. */
  void (*take_back)(const TallyPicking *picking, const TallyList *points);
};

/* Clears the result, keeps the mask and accumulator in it if they are wanted, and picks the lines.
 * It stops the team if memory is short. */
void tally_pick_lines(const TallyPicking *picking, void *memory);
