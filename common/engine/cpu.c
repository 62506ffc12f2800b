#include "common/engine/cpu.h"

#include <glib.h>

const char *const tally_instruction_set_names[] = {"baseline", "avx2"};

TallyInstructionSet tally_best_instruction_set(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return TALLY_AVX2;
#endif
  return TALLY_BASELINE;
}

TallyInstructionSet tally_instruction_set(void) {
  const TallyInstructionSet best = tally_best_instruction_set();
  TallyInstructionSet set = TALLY_BASELINE;
  while (set < best && g_strcmp0(g_getenv("TALLY_SIMD"), tally_instruction_set_names[set]) != 0)
    set++;
  return set;
}
