/* Rows of pixels to and from light, compiled by simd.c for each instruction set.
 *
 * With one curve for all colours, each sample is converted as if it were a grey pixel, and alpha
 * is seen to in a pass of its own. The usual kinds of sample each get a loop in which the compiler
 * sees their coding as constants. */
#pragma once

#include "common/light/channels.h"
#include "common/light/loops.h"

enum { FLOAT_LANES = 2 * TALLY_LANES };

/* They hold whole pixels, if those have alpha. */
typedef float Channels __attribute__((vector_size(4 * FLOAT_LANES)));
typedef int32_t Lanes __attribute__((vector_size(4 * FLOAT_LANES)));

typedef enum { DECODE, ENCODE } Direction;

typedef struct {
  Direction direction;
  const void *from;
  void *to;
  size_t count; /* of samples */
} Conversion;

TALLY_INLINE void convert_pixels(TallyCoding coding, Conversion row) {
  const size_t count = row.count / tally_coding_bands(&coding);
#pragma GCC ivdep
  for (size_t i = 0; i < count; i++) {
    if (row.direction == DECODE)
      tally_put_light(&coding, row.to, i, tally_decode(&coding, row.from, i));
    else
      tally_encode(&coding, row.to, i, tally_get_light(&coding, row.from, i));
  }
}

/* No curve applies to alpha, so it is then converted again. */
TALLY_INLINE void convert_samples_as(const TallyCoding *coding, TallySampleType type, bool curved,
                                     const TallyTone *tone, TallyCurve curve, Conversion row) {
  curve.count = 1;
  convert_pixels((TallyCoding){type, .colours = 1, .curved = curved, .tone = tone, .curve = curve},
                 row);
  if (!curved || !coding->alpha)
    return;
  for (size_t i = coding->colours, bands = i + 1; i < row.count; i += bands) {
    if (row.direction == DECODE)
      ((float *)row.to)[i] = tally_load_share(row.from, type, i);
    else
      tally_store_share(row.to, type, i, ((const float *)row.from)[i]);
  }
}

TALLY_INLINE TallyCurve with_reach(TallyCurve curve, int reach) {
  curve.reach = reach;
  return curve;
}

TALLY_INLINE void convert_samples(const TallyCoding *coding, Conversion row) {
  const TallyCurve curve = coding->curve, none = {0};
  const TallySampleType type = coding->type;
  if (curve.lights && type == TALLY_U8 && curve.reach == 1)
    convert_samples_as(coding, TALLY_U8, true, NULL, with_reach(curve, 1), row);
  else if (curve.lights && type == TALLY_U16 && curve.reach == 2)
    convert_samples_as(coding, TALLY_U16, true, NULL, with_reach(curve, 2), row);
  else if (type == TALLY_U8 && !coding->curved)
    convert_samples_as(coding, TALLY_U8, false, NULL, none, row);
  else if (type == TALLY_U16 && !coding->curved)
    convert_samples_as(coding, TALLY_U16, false, NULL, none, row);
  else if (type == TALLY_F32 && !coding->curved)
    convert_samples_as(coding, TALLY_F32, false, NULL, none, row);
  else if (type == TALLY_F32 && !coding->tone)
    convert_samples_as(coding, TALLY_F32, true, NULL, none, row);
  else
    convert_samples_as(coding, type, coding->curved, coding->tone, curve, row);
}

TALLY_INLINE Channels choose(Lanes when, Channels then, Channels otherwise) {
  return (Channels)((when & (Lanes)then) | (~when & (Lanes)otherwise));
}

/* What tally_decode() and tally_encode() do with alpha. */
TALLY_INLINE Channels weigh(Direction direction, int colours, bool premultiplied, Channels values) {
  const Channels zero = {0}, one = zero + 1;
  Lanes lanes;
  TALLY_UNROLL
  for (int i = 0; i < FLOAT_LANES; i++)
    lanes[i] = i;
  const Lanes alphas = lanes | colours; /* each lane's own, as a pixel has 2 or 4 */
  Channels alpha;
  TALLY_UNROLL
  for (int i = 0; i < FLOAT_LANES; i++)
    alpha[i] = values[i | colours];
  const Channels raised = choose(alpha > 0, alpha, zero), clamped = choose(raised < 1, raised, one);
  if (direction == DECODE)
    return choose(lanes == alphas, clamped, premultiplied ? values : values * clamped);
  const Channels weight = premultiplied ? choose(alpha < 1, one, alpha) : alpha;
  return choose(lanes == alphas, clamped, choose(weight > 0, values / weight, zero));
}

TALLY_INLINE void weigh_samples_as(int colours, bool premultiplied, Conversion row) {
  Channels values = {0};
  const float *from = row.from;
  float *to = row.to;
  size_t left = row.count;
  for (; left >= FLOAT_LANES; left -= FLOAT_LANES, from += FLOAT_LANES, to += FLOAT_LANES) {
    memcpy(&values, from, sizeof values);
    values = weigh(row.direction, colours, premultiplied, values);
    memcpy(to, &values, sizeof values);
  }
  if (left == 0)
    return;
  Channels last = {0};
  memcpy(&last, from, left * sizeof *from);
  last = weigh(row.direction, colours, premultiplied, last);
  memcpy(to, &last, left * sizeof *to);
}

TALLY_INLINE void weigh_samples(const TallyCoding *coding, Conversion row) {
  if (coding->colours == 1)
    weigh_samples_as(1, coding->premultiplied, row);
  else if (coding->premultiplied)
    weigh_samples_as(3, true, row);
  else
    weigh_samples_as(3, false, row);
}

static bool has_one_curve(const TallyCoding *coding) {
  return coding->colours == 1 || (coding->curve.lights ? coding->curve.count == 1 : !coding->tone);
}

static __attribute__((noinline)) void decode_row(const TallyCoding *coding, const void *pixels,
                                                 size_t first, int count, float *channels) {
  const size_t bands = tally_coding_bands(coding);
  const Conversion row = {DECODE,
                          (const char *)pixels + first * bands * tally_type_size(coding->type),
                          channels, count * bands};
  if (!has_one_curve(coding)) {
    convert_pixels(*coding, row);
    return;
  }
  convert_samples(coding, row);
  if (coding->alpha)
    weigh_samples(coding, (Conversion){DECODE, channels, channels, row.count});
}

static void encode_row(const TallyCoding *coding, void *pixels, size_t first, int count,
                       const float *channels) {
  const size_t bands = tally_coding_bands(coding), size = bands * tally_type_size(coding->type);
  float straight[4 * TALLY_ROW_PIECE];
  for (int x = 0; x < count; x += TALLY_ROW_PIECE) {
    Conversion piece = {ENCODE, channels + x * bands, (char *)pixels + (first + x) * size,
                        MIN(TALLY_ROW_PIECE, count - x) * bands};
    if (!has_one_curve(coding)) {
      convert_pixels(*coding, piece);
      continue;
    }
    if (coding->alpha) {
      weigh_samples(coding, (Conversion){ENCODE, piece.from, straight, piece.count});
      piece.from = straight;
    }
    convert_samples(coding, piece);
  }
}
