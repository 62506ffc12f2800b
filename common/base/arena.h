/* Lays arrays out in one block of memory, or with a NULL base only counts the bytes. */
#pragma once

#include "common/base/portable.h"

typedef struct {
  void *base;
  size_t used;
} TallyArena;

static inline void *tally_arena_take(TallyArena *arena, size_t count, size_t size) {
  const size_t start = arena->used;
  arena->used += tally_round_up(count * size, 64);
  return arena->base ? (char *)arena->base + start : NULL;
}
