/* Sets of patches as clouds in the space of their features, and how far other patches lie from
 * those. Sums are in a fixed order. */
#pragma once

#include "common/select/features.h"

/* A Student's t distribution over some of the features. */
typedef struct {
  int first, count; /* the features */
  float weight;     /* of its cost in the cloud's */
  float mean[TALLY_TEXTURE_FEATURES];
  /* The inverse of the covariance's Cholesky factor, which is a lower triangle. */
  float whitening[TALLY_TEXTURE_FEATURES][TALLY_TEXTURE_FEATURES];
  float log_volume; /* log₂ of that factor's determinant */
} TallySpread;

typedef struct {
  TallySpread texture, colour;
} TallyCloud;

/* Divides the patches that have a label into at most `most` clouds, and returns how many. */
int tally_fit_clouds(const TallyPatchFeatures *features, const uint8_t *labels, int label,
                     float colour_weight, int most, TallyCloud *clouds);

/* Lowers each patch's cost to that of its likeliest cloud, in bits. */
void tally_lower_costs(const TallyPatchFeatures *features, const TallyCloud *clouds, int count,
                       float *costs, TallyTeam *team);
