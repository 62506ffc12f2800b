/* All that selecting needs to know of a picture. It does not depend on what is marked, so a job
 * keeps it for the next one. */
#pragma once

#include "common/depth/grid.h"
#include "common/select/neighbours.h"
#include "common/select/patches.h"

typedef struct {
  TallyPatches patches;
  size_t count;  /* of patches */
  float *planes; /* one for each feature, those of texture first; 1 is a marked difference */
  TallyDepthCell *colours;    /* each patch's own mean, with no value */
  TallyNeighbours near, wide; /* over a window, and over about two */
  TallyCellGrid *guide;       /* the picture, for its edges */
} TallyPatchFeatures;

/* Those that the job has inherited, if they are of these patches, and else new ones. The job keeps
 * them, and they last as long as it does. */
const TallyPatchFeatures *tally_patch_features(TallyJob *job, const TallyPatches *patches,
                                               GError **error);
