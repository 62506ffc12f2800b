/* The usual pixel in vectors: four by four taps, all inside the picture, of up to four bands. The
 * sums are made in the definition's order, and any other pixel is left to the definition. */
#pragma once

#include "common/base/quads.h"
#include "common/resample/loops.h"

typedef uint8_t Bytes __attribute__((vector_size(4), aligned(1), may_alias));
typedef uint16_t Words __attribute__((vector_size(8), aligned(2), may_alias));
typedef int16_t SignedWords __attribute__((vector_size(8), aligned(2), may_alias));

typedef int32_t SignedLongs __attribute__((vector_size(16), aligned(4), may_alias));
typedef double Doubles __attribute__((vector_size(32), aligned(8), may_alias));

/* Four samples in a row, of a type that floats cannot hold. */
TALLY_INLINE void load_doubles(Doubles *values, const char *at, TallySampleType type) {
  if (type == TALLY_F64)
    *values = *(const Doubles *)at;
  else if (type == TALLY_I32)
    *values = __builtin_convertvector(*(const SignedLongs *)at, Doubles);
  else
    *values = __builtin_convertvector(*(const SignedLongs *)at ^ INT32_MIN, Doubles) + 0x1p31;
}

/* Four samples in a row. */
TALLY_INLINE Floats load_four(const char *at, TallySampleType type) {
  if (type == TALLY_F32)
    return *(const Floats *)at;
  if (tally_is_anchored(type)) {
    Doubles values;
    load_doubles(&values, at, type);
    return __builtin_convertvector(values, Floats);
  }
#ifdef __AVX2__
  return _mm_cvtepi32_ps(type == TALLY_U8    ? _mm_cvtepu8_epi32(_mm_loadu_si32(at))
                         : type == TALLY_U16 ? _mm_cvtepu16_epi32(_mm_loadu_si64(at))
                                             : _mm_cvtepi16_epi32(_mm_loadu_si64(at)));
#else
  const Integers whole = type == TALLY_U8 ? __builtin_convertvector(*(const Bytes *)at, Integers)
                         : type == TALLY_U16
                             ? __builtin_convertvector(*(const Words *)at, Integers)
                             : __builtin_convertvector(*(const SignedWords *)at, Integers);
  return __builtin_convertvector(whole, Floats);
#endif
}

typedef struct {
  const char *corner, *nearest;
  size_t row; /* in bytes */
  const float *across, *down;
} Taps;

/* Less the nearest pixel's bands, or for grey its one band. */
TALLY_INLINE Floats load_above_anchor(const Taps *taps, const char *at, TallySampleType type,
                                      bool grey) {
  if (!tally_is_anchored(type))
    return load_four(at, type);
  if (type == TALLY_F32) {
    const Floats anchor = load_four(taps->nearest, type);
    return grey ? load_four(at, type) - anchor[0] : load_four(at, type) - anchor;
  }
  Doubles values, anchor;
  load_doubles(&values, at, type);
  load_doubles(&anchor, taps->nearest, type);
  return __builtin_convertvector(grey ? values - anchor[0] : values - anchor, Floats);
}

/* A lane for each column. */
TALLY_INLINE float mix_grey(const Taps *taps, TallySampleType type) {
  Floats columns = {0};
  TALLY_UNROLL
  for (int y = 0; y < TALLY_CUBIC_TAPS; y++)
    columns += taps->down[y] * load_above_anchor(taps, taps->corner + y * taps->row, type, true);
  columns *= *(const Floats *)taps->across;
  return 0 + columns[0] + columns[1] + columns[2] + columns[3];
}

/* A lane for each band; those beyond `bands` hold anything. */
TALLY_INLINE Floats mix_colours(const Taps *taps, TallySampleType type, int bands) {
  Floats sums = {0};
  TALLY_UNROLL
  for (int x = 0; x < TALLY_CUBIC_TAPS; x++) {
    const char *top = taps->corner + tally_type_size(type) * bands * x;
    Floats column = {0};
    TALLY_UNROLL
    for (int y = 0; y < TALLY_CUBIC_TAPS; y++)
      column += taps->down[y] * load_above_anchor(taps, top + y * taps->row, type, false);
    sums += taps->across[x] * column;
  }
  return sums;
}

/* The same, weighed by the last band. FALSE if the taps are transparent on the whole. */
TALLY_INLINE bool mix_by_alpha(const Taps *taps, TallySampleType type, int bands, float per_opaque,
                               Floats *mixed) {
  const Integers is_alpha = (Integers){0, 1, 2, 3} == bands - 1;
  Floats sums = {0};
  float opacity = 0;
  for (int x = 0; x < TALLY_CUBIC_TAPS; x++) {
    const char *top = taps->corner + tally_type_size(type) * bands * x;
    Floats column = {0};
    float column_opacity = 0;
    TALLY_UNROLL
    for (int y = 0; y < TALLY_CUBIC_TAPS; y++) {
      const Floats tap = load_four(top + y * taps->row, type);
      const float weight = taps->down[y], seen = weight * (tap[bands - 1] * per_opaque);
      const Integers shares = (is_alpha & (Integers)(Floats){weight, weight, weight, weight}) |
                              (~is_alpha & (Integers)(Floats){seen, seen, seen, seen});
      column += (Floats)shares * load_above_anchor(taps, top + y * taps->row, type, false);
      column_opacity += seen;
    }
    sums += taps->across[x] * column;
    opacity += taps->across[x] * column_opacity;
  }
  *mixed = (Floats)((is_alpha & (Integers)sums) | (~is_alpha & (Integers)(sums / opacity)));
  return opacity > 0;
}

TALLY_INLINE TallySample sample_of(const Taps *taps, TallySampleType type, int band, float mixed) {
  if (tally_is_anchored(type))
    return tally_moved_from_anchor(type, tally_get_sample(taps->nearest, type, band), mixed);
  TallySample sample;
  const float rounder = 0x1.8p23F; /* adding it leaves no fraction */
  const float lowest = (float)tally_type_lowest(type), highest = (float)tally_type_highest(type);
  const float raised = mixed > lowest ? mixed : lowest;
  sample.whole = (int)((raised < highest ? raised : highest) + rounder - rounder);
  return sample;
}

/* FALSE if the pixel is left to the definition, which alone skips NaNs that have no weight. */
TALLY_INLINE bool mix_pixel(const TallyResampling *plan, const Taps *taps, TallySampleType type,
                            int bands, void *result) {
  const bool has_alpha = bands % 2 == 0;
  Floats mixed = {0};
  if (bands == 1)
    mixed[0] = mix_grey(taps, type);
  else if (!has_alpha || plan->premultiplied)
    mixed = mix_colours(taps, type, bands);
  else if ((tally_is_anchored(type) &&
            !(load_four(taps->nearest, type)[bands - 1] * plan->per_opaque > 0)) ||
           !mix_by_alpha(taps, type, bands, plan->per_opaque, &mixed))
    return false;
  TALLY_UNROLL
  for (int band = 0; band < bands; band++) {
    if (tally_type_is_float(type) && !isfinite(mixed[band]))
      return false;
    const TallySample sample = sample_of(taps, type, band, mixed[band]);
    tally_put_sample(result, type, band,
                     has_alpha && band == bands - 1 ? tally_limited_alpha(type, sample) : sample);
  }
  if (plan->result_bands > bands)
    tally_put_sample(result, type, bands, plan->opaque);
  return true;
}

static __attribute__((noinline)) void resample_any_pixel(const TallyResampledTile *tile, int x,
                                                         int y) {
  if (tile->plan.type == TALLY_U8)
    tally_resample_pixel(tile, TALLY_U8, x, y);
  else
    tally_resample_pixel(tile, tile->plan.type, x, y);
}

TALLY_INLINE void resample_rows(const TallyResampleWork *work, TallyRect block,
                                TallySampleType type, int bands) {
  const TallyResampling plan = work->tile.plan;
  const TallyRect pixels = work->tile.pixels;
  const size_t pixel_size = tally_type_size(type) * bands, row = pixel_size * pixels.width,
               result_size = tally_type_size(type) * plan.result_bands;
  /* Where the taps may start. A vector reads up to a pixel beyond them. */
  const TallyRect inner = {pixels.x, pixels.y, pixels.width - TALLY_CUBIC_TAPS,
                           pixels.height - TALLY_CUBIC_TAPS};
  const char *image = work->tile.image;
  for (int y = block.y; y < block.y + block.height; y++) {
    char *result =
        (char *)work->tile.result + result_size * tally_rect_index(work->tile.cells, block.x, y);
    for (int x = block.x; x < block.x + block.width; x++, result += result_size) {
      const TallyPosition at = tally_project(&plan.projection, x, y);
      const TallyRect around = tally_taps_around(at, 1, 1);
      if (tally_rect_contains(inner, around.x, around.y) && !tally_is_on_a_pixel(at)) {
        const Taps taps = {
            .corner = image + pixel_size * tally_rect_index(pixels, around.x, around.y),
            .nearest = image + pixel_size * tally_rect_index(pixels, tally_nearest_pixel(at.x),
                                                             tally_nearest_pixel(at.y)),
            .row = row,
            .across = work->weights[at.x & (TALLY_POSITION_UNIT - 1)],
            .down = work->weights[at.y & (TALLY_POSITION_UNIT - 1)]};
        if (mix_pixel(&plan, &taps, type, bands, result))
          continue;
      }
      resample_any_pixel(&work->tile, x, y);
    }
  }
}

TALLY_INLINE void resample_rows_of_type(const TallyResampleWork *work, TallyRect block,
                                        TallySampleType type) {
  const int bands = work->tile.plan.bands;
  if (bands == 1)
    resample_rows(work, block, type, 1);
  else if (bands == 2)
    resample_rows(work, block, type, 2);
  else if (bands == 3)
    resample_rows(work, block, type, 3);
  else
    resample_rows(work, block, type, 4);
}

/* Grey or RGB with or without alpha, which shrinks nowhere. */
static bool is_usual(const TallyResampling *plan) {
  return plan->projection.most_stretch == 1 && plan->bands <= 4 &&
         (plan->bands % 2 == 0 ? plan->alpha == plan->bands - 1
                               : plan->alpha == TALLY_NO_BAND || plan->alpha == plan->bands);
}

static void resample_block(void *context, int task, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyResampleWork *work = context;
  const TallyRect block =
      tally_block_of(work->tile.cells, TALLY_RESAMPLED_WIDTH, TALLY_RESAMPLED_HEIGHT, task);
  switch (is_usual(&work->tile.plan) ? work->tile.plan.type : TALLY_SAMPLE_TYPES) {
  case TALLY_U8:
    resample_rows_of_type(work, block, TALLY_U8);
    break;
  case TALLY_U16:
    resample_rows_of_type(work, block, TALLY_U16);
    break;
  case TALLY_I16:
    resample_rows_of_type(work, block, TALLY_I16);
    break;
  case TALLY_F32:
    resample_rows_of_type(work, block, TALLY_F32);
    break;
  case TALLY_U32:
    resample_rows_of_type(work, block, TALLY_U32);
    break;
  case TALLY_I32:
    resample_rows_of_type(work, block, TALLY_I32);
    break;
  case TALLY_F64:
    resample_rows_of_type(work, block, TALLY_F64);
    break;
  default:
    for (int y = block.y; y < block.y + block.height; y++)
      for (int x = block.x; x < block.x + block.width; x++)
        resample_any_pixel(&work->tile, x, y);
  }
}
