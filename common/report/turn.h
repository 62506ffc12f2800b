/* The turn that `straighten` asks its front end to make. */
#pragma once

#include "common/engine/job.h"
#include "common/lines/params.h"

typedef struct {
  double degrees; /* clockwise; 0 leaves every pixel as it is */
  TallyCanvas canvas;
  /* Colours as the source stores them, but never premultiplied, and alpha. The type's white is 1,
   * and a border's median may lie beyond 0 to 1. */
  double background[4];
} TallyTurn;

/* From a finished job. */
TallyTurn tally_turn_of(const TallyJob *job);

/* Changes a size to what it is after the turn. */
void tally_turned_size(const TallyTurn *turn, int *width, int *height);
