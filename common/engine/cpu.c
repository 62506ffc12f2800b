#include "common/engine/cpu.h"

extern const TallySimd tally_simd_baseline, tally_simd_avx2;

const TallySimd *const *tally_simd_available(void) {
  static const TallySimd *const plain[] = {&tally_simd_baseline, NULL};
#ifdef __x86_64__
  static const TallySimd *const with_avx2[] = {&tally_simd_baseline, &tally_simd_avx2, NULL};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return with_avx2;
#endif
  return plain;
}

const TallySimd *tally_simd(void) {
  const TallySimd *const *set = tally_simd_available();
  while (set[1] && g_strcmp0(g_getenv("TALLY_SIMD"), set[0]->name) != 0)
    set++;
  return *set;
}
