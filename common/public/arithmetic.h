/* A host may round otherwise, or flush tiny numbers to zero, which would change the bytes. */
#pragma once

#include <fenv.h>
#include <glib.h>

typedef fenv_t TallyArithmetic;

/* Switches to the standard arithmetic, and returns the caller's. */
static inline TallyArithmetic tally_standard_arithmetic(void) {
  fenv_t callers;
  fegetenv(&callers);
  fesetenv(FE_DFL_ENV);
  return callers;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyArithmetic, fesetenv)
