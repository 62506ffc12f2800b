/* A small kernel on the CPU, weight by weight in doubles. They multiply and convert more quickly
 * than 64-bit integers, and give the same bytes as long as no sum needs over 53 bits. */
#pragma once

#include "common/base/memory.h"
#include "common/splat/emission.h"

enum {
  TALLY_DIRECT_REACH = 3,
  TALLY_DIRECT_PERIOD = 12, /* samples, after which any number of channels repeats */
};

typedef struct {
  double weights[TALLY_DIRECT_PERIOD]; /* from integers to light */
  int row, sample;                     /* that it reads, from the corner of a cell's window */
} TallyDirectTap;

typedef struct {
  TallyDirectTap *taps; /* NULL for a kernel that does not suit */
  int count;
  float scales[4]; /* from each channel's light to its integer */
  float brightest; /* the light that it can sum exactly */
} TallyDirect;

/* `weights` are from tally_gather_weights_new(). It suits only if it can sum `usual_light`. The
 * caller frees its taps. */
gboolean tally_direct_init(TallyDirect *direct, const TallyStamping *plan, const int32_t *weights,
                           double usual_light, GError **error);
