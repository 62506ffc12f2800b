/* The shape of a lens's opening, antialiased by area. */
#pragma once

#include "common/stamps/table.h"

typedef struct {
  int blades; /* below 3 is round */
  double degrees, curvature;
  double radius; /* its circumradius is √(radius² + ¼) */
} TallyAperture;

/* Each pixel's share of it. */
TallyKernel tally_aperture_kernel(TallyAperture aperture);

/* Adds a stamp that sums to 1 for each, in slice 0, at a cost that grows only as the radius. */
void tally_add_apertures(TallyScatterPlan *plan, const TallyAperture *apertures, int count,
                         int threads);
