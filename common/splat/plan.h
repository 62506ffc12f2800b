/* The plan of the `splat` stage. */
#pragma once

#include "common/engine/job.h"
#include "common/splat/direct.h"
#include "common/splat/emission.h"
#include "common/splat/gather.h"
#include "common/splat/gaussian.h"
#include "common/stamps/convolution.h"

typedef struct {
  TallySplat splat;
  gboolean separable; /* it has a Gaussian for each size, and no stamps */
  TallyGaussian gaussians[TALLY_MOST_SIZES];
  TallyStampTable table;
  TallyConvolution convolution; /* has channels only if the CPU gathers */
  TallyDirect direct;
  int32_t *weights;            /* of a small kernel on dense light; else NULL */
  TallySource *sizes, *angles; /* either may be NULL */
} TallySplatPlan;

/* A TallyFilter's `plan` and `clear`. */
gboolean tally_plan_splat(TallyJob *job, void *own, GError **error);
void tally_clear_splat_plan(void *own);

static inline const TallyGaussian *tally_widest_gaussian(const TallySplatPlan *plan) {
  return &plan->gaussians[plan->splat.sizes - 1];
}

/* The stage's inputs. */
enum { TALLY_SPLAT_IMAGE, TALLY_SPLAT_SIZES, TALLY_SPLAT_ANGLES };

static inline TallySplatFrame tally_splat_frame(const TallyTile *tile) {
  return (TallySplatFrame){.cells = tile->cells,
                           .pixels = tile->pixels,
                           .image = tile->inputs[TALLY_SPLAT_IMAGE],
                           .sizes = tile->inputs[TALLY_SPLAT_SIZES],
                           .angles = tile->inputs[TALLY_SPLAT_ANGLES],
                           .result = tile->result};
}

static inline TallyLightCount tally_splat_light_count(const TallySplat *splat,
                                                      const TallyTile *tile) {
  return (TallyLightCount){.size = splat->light_size,
                           .coding = splat->coding,
                           .rect = tile->pixels,
                           .image = tile->inputs[TALLY_SPLAT_IMAGE]};
}
