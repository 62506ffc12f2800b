/* A source's or a cell's first four channels at once, for the CPU's inner loops. */
#pragma once

#include "common/base/quads.h"
#include "common/stamps/stamps.h"

/* The integers that a source's weights multiply, for its first four channels. */
TALLY_INLINE void emit_quad(Quad *values, const TallyStamping *plan, TallyEmitter emitter) {
  Floats scaled = {0};
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    scaled[i] =
        tally_channel_of(&plan->coding, emitter.light, i) *
        (i < plan->channels ? plan->stamps[emitter.stamp + (i < plan->planes ? i : 0)].scale : 0);
  round_to_quad(values, scaled);
}

/* Zeroes the channels that one of several planes does not stamp. */
TALLY_INLINE void keep_plane(Quad *values, int plane) {
  *values &= (Quad)((SignedQuad){0, 1, 2, 3} == plane);
}
