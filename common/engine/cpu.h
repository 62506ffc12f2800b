/* Picks the inner loops that were compiled for this processor's instruction set. */
#pragma once

typedef enum { TALLY_BASELINE, TALLY_AVX2 } TallyInstructionSet;

extern const char *const tally_instruction_set_names[];

/* This processor can run it, and those before it. */
TallyInstructionSet tally_best_instruction_set(void);

/* The best, or a plainer one that the TALLY_SIMD environment variable names. */
TallyInstructionSet tally_instruction_set(void);

/* The address of a subject's table of loops for that set. */
#ifdef __x86_64__
#define TALLY_LOOPS(baseline, avx2) (tally_instruction_set() == TALLY_AVX2 ? &(avx2) : &(baseline))
#else
#define TALLY_LOOPS(baseline, avx2) (&(baseline))
#endif
