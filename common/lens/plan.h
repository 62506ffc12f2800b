/* The plan of the `lens` stage. */
#pragma once

#include "common/engine/job.h"
#include "common/lens/optics.h"
#include "common/stamps/convolution.h"

typedef struct {
  TallyLens lens;
  TallyStampTable table;
  int16_t *stamp_by_blur;
  int blur_count;
  TallyConvolution convolution; /* has channels only if the CPU convolves */
  float even_coverage;          /* which every cell then has, unless there is a subject */
  TallyGrain grain;
  TallySource *depth, *subject, *hidden; /* each may be NULL */
} TallyLensPlan;

/* A TallyFilter's `plan` and `clear`. */
gboolean tally_plan_lens(TallyJob *job, void *own, GError **error);
void tally_clear_lens_plan(void *own);

/* The outputs, in the order that they are declared. */
enum { TALLY_LENS_PICTURE, TALLY_LENS_SHARPNESS };

/* The inputs of the `lens` and `sharpness` stages. */
enum { TALLY_LENS_IMAGE, TALLY_LENS_DEPTHS, TALLY_LENS_SUBJECT, TALLY_LENS_HIDDEN };

static inline TallyLensFrame tally_lens_frame(const TallyTile *tile) {
  return (TallyLensFrame){.cells = tile->cells,
                          .pixels = tile->pixels,
                          .image = tile->inputs[TALLY_LENS_IMAGE],
                          .depths = tile->inputs[TALLY_LENS_DEPTHS],
                          .subject = tile->inputs[TALLY_LENS_SUBJECT],
                          .hidden = tile->inputs[TALLY_LENS_HIDDEN],
                          .result = tile->result};
}

static inline TallyLightCount tally_lens_light_count(const TallyLens *lens, const TallyTile *tile) {
  return (TallyLightCount){.size = lens->light_size,
                           .coding = lens->coding,
                           .rect = tile->pixels,
                           .image = tile->inputs[TALLY_LENS_IMAGE]};
}
