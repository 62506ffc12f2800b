/* Puts a fatbin that the build made into the program. */
#pragma once

#include "common/base/system.h"

/* Without nvcc the image is a few zeros, which no real driver loads. */
#ifdef TALLY_HAVE_NVCC
#define TALLY_IMAGE_BYTES(path) ".incbin \"" path "\"\n"
#else
#define TALLY_IMAGE_BYTES(path) ".zero 64\n"
#endif

/* Defines `name`. The path is relative to the build folder. */
#define TALLY_EMBED(name, path)                                                                    \
  __asm__(TALLY_CONSTANT_ASSEMBLY(#name, TALLY_IMAGE_BYTES(path)));                                \
  extern const unsigned char name[] /* NOLINT(bugprone-macro-parentheses): a declarator */
