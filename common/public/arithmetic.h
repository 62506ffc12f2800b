/* A host may round otherwise, or flush tiny numbers to zero, which would change the bytes. */
#pragma once

#include "common/base/system.h"

#include <fenv.h>

typedef fenv_t TallyArithmetic;

/* Switches to the standard arithmetic, and returns the caller's. */
static inline TallyArithmetic tally_standard_arithmetic(void) {
  fenv_t callers;
  fegetenv(&callers);
  tally_reset_arithmetic();
  return callers;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyArithmetic, fesetenv)
