/* Puts a fatbin that the build made into the program. */
#pragma once

/* Without nvcc the image is a few zeros, which no real driver loads. */
#ifdef TALLY_HAVE_NVCC
#define TALLY_IMAGE_BYTES(path) ".incbin \"" path "\"\n"
#else
#define TALLY_IMAGE_BYTES(path) ".zero 64\n"
#endif

/* Defines `name`. The path is relative to the build folder. */
#define TALLY_EMBED(name, path)                                                                    \
  __asm__(".pushsection .rodata\n.balign 16\n.globl " #name "\n.hidden " #name "\n" #name          \
          ":\n" TALLY_IMAGE_BYTES(path) ".popsection");                                            \
  extern const unsigned char name[] /* NOLINT(bugprone-macro-parentheses): a declarator */
