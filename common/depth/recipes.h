/* The cell size and the rounds that suit each kind of rough map. */
#pragma once

#include "common/depth/rounds.h"
#include "common/image/image.h"

typedef enum {
  TALLY_ROUGH_COARSE, /* small, with each pixel the mean of what it covers */
  TALLY_ROUGH_SOFT,   /* with edges that are blurred or astray */
  TALLY_ROUGH_MASK,
  TALLY_ROUGH_SPREAD, /* from strokes */
} TallyRoughness;

/* In pixels. `reach` is about how far an edge may have to move, in pixels too. */
int tally_cell_size_for(TallyRoughness roughness, const TallyImageInfo *image, double reach);

/* Here `reach` is in cells. */
TallyRefining tally_rounds_for(TallyRoughness roughness, double reach);

/* Whether rounds can keep the mean of coarse pixels that are this many cells wide or high. */
gboolean tally_suits_blocks(double cells);
