// Write conflict: eight threads OR their bits into one byte.
//
// `mask[x / 8] |= bit` reads and rewrites the whole byte, so each thread wipes out its neighbours'
// bits. An atomic OR for each is exact but slow, and needs the mask cleared first. Here a warp
// votes: its 32 flags become one word, which one lane writes.
#pragma once

#include "cuda/kernel.cuh"

// Every lane of the warp calls this, with consecutive pixels; those beyond a row's end pass false.
// Returns the word in every lane.
TALLY_INLINE uint32_t pack_bits(bool flag, uint32_t *word) {
  const uint32_t bits = warp_ballot(flag);
  if (lane_in_warp() == 0)
    *word = bits;
  return bits;
}
