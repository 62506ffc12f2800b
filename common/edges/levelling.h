/* From stored samples to 16-bit grey: their extent, their scale and their gaps. Shared by the CPU
 * and the GPU. */
#pragma once

#include "common/edges/edges.h"
#include "common/image/nodata.h"

/* An integer that sorts as a double does, and that a GeForce compares many times as fast. */
TALLY_INLINE int64_t tally_rank_of(double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits < 0 ? INT64_MIN - bits : bits;
}

TALLY_INLINE double tally_value_of_rank(int64_t rank) {
  const int64_t bits = rank < 0 ? INT64_MIN - rank : rank;
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Reads pixels with a colour meaning. */
typedef struct {
  TallySampleType type;
  int bands, alpha;
  int colours[3];        /* the bands of red, green and blue */
  TallyNodata nodata[3]; /* of those */
  bool alpha_marks_data;
  double white; /* the type's */
} TallyLumaReader;

TALLY_INLINE double tally_stored_opacity(const TallyLumaReader *reader, const void *pixels,
                                         size_t index) {
  return reader->alpha == TALLY_NO_BAND
             ? reader->white
             : tally_load_sample(pixels, reader->type, index * reader->bands + reader->alpha);
}

TALLY_INLINE double tally_stored_colour(const TallyLumaReader *reader, const void *pixels,
                                        size_t index, int colour) {
  return tally_load_sample(pixels, reader->type, index * reader->bands + reader->colours[colour]);
}

/* The largest floats mark gaps, whether the file says so or not. */
TALLY_INLINE bool tally_is_gap(TallyNodata nodata, double sample) {
  const int64_t rank = tally_rank_of(sample), largest = tally_rank_of(1e38);
  return rank >= largest || rank <= -largest ||
         (rank >= tally_rank_of(nodata.lowest) && rank <= tally_rank_of(nodata.highest));
}

TALLY_INLINE bool tally_shows(double opacity) {
  return tally_rank_of(opacity) > 0 && tally_rank_of(opacity) <= tally_rank_of(HUGE_VAL);
}

/* As stored. It is false if the pixel has no data. */
TALLY_INLINE bool tally_stored_luma(const TallyLumaReader *reader, const void *pixels, size_t index,
                                    double *luma) {
  if (reader->alpha_marks_data && !tally_shows(tally_stored_opacity(reader, pixels, index)))
    return false;
  const double red = *luma = tally_stored_colour(reader, pixels, index, 0);
  if (tally_is_gap(reader->nodata[0], red))
    return false;
  if (reader->colours[0] == reader->colours[1])
    return true;
  const double green = tally_stored_colour(reader, pixels, index, 1),
               blue = tally_stored_colour(reader, pixels, index, 2);
  *luma = tally_luma_of(red, green, blue);
  return !tally_is_gap(reader->nodata[1], green) && !tally_is_gap(reader->nodata[2], blue);
}

TALLY_INLINE bool tally_has_data(const TallyLumaReader *reader, const void *pixels, size_t index) {
  double luma;
  return tally_stored_luma(reader, pixels, index, &luma);
}

/* The share of white below black that sharpening or a wide gamut gives a picture. */
#define TALLY_OVERSHOOT (1.0 / 16)

/* Of the luma of the pixels that show. The order in which extents are merged does not matter. */
typedef struct {
  int64_t lowest, highest, most_opaque; /* as ranks */
  uint64_t below, between, above;       /* black and white */
  uint64_t shown, missing;
} TallyLumaExtent;

TALLY_INLINE TallyLumaExtent tally_no_lumas(void) {
  const TallyLumaExtent none = {
      tally_rank_of(HUGE_VAL), tally_rank_of(-HUGE_VAL), 0, 0, 0, 0, 0, 0};
  return none;
}

TALLY_INLINE void tally_widen_luma_extent(TallyLumaExtent *extent, int64_t lowest, int64_t highest,
                                          int64_t opacity) {
  extent->lowest = extent->lowest < lowest ? extent->lowest : lowest;
  extent->highest = extent->highest > highest ? extent->highest : highest;
  extent->most_opaque = extent->most_opaque > opacity ? extent->most_opaque : opacity;
}

TALLY_INLINE void tally_merge_luma_extents(TallyLumaExtent *extent, const TallyLumaExtent *other) {
  tally_widen_luma_extent(extent, other->lowest, other->highest, other->most_opaque);
  extent->below += other->below;
  extent->between += other->between;
  extent->above += other->above;
  extent->shown += other->shown;
  extent->missing += other->missing;
}

TALLY_INLINE void tally_add_to_luma_extent(TallyLumaExtent *extent, const TallyLumaReader *reader,
                                           const void *pixels, size_t index) {
  const double opacity = tally_stored_opacity(reader, pixels, index);
  double luma;
  if (!tally_stored_luma(reader, pixels, index, &luma)) {
    extent->missing++;
  } else if (tally_shows(opacity)) {
    const int64_t rank = tally_rank_of(luma), white = tally_rank_of(reader->white);
    tally_widen_luma_extent(extent, rank, rank, tally_rank_of(opacity));
    extent->below += rank < tally_rank_of(-TALLY_OVERSHOOT * reader->white);
    extent->between += rank > 0 && rank < white;
    extent->above += rank > white;
    extent->shown++;
  }
}

/* From a stored value to a share of a range. */
typedef struct {
  double zero, span;
  float narrow_zero, narrow_span; /* the same, for samples that floats hold exactly */
} TallySampleScale;

typedef struct {
  TallySampleScale colour, opacity;
  bool stretched; /* they are not those of the sample type */
  bool has_gaps;  /* some pixels have no data, and should be filled */
} TallySampleRange;

/* It is not clipped. */
TALLY_INLINE float tally_scaled_sample(const TallySampleScale *scale, const void *samples,
                                       TallySampleType type, size_t index) {
  if (type == TALLY_F32)
    return (((const float *)samples)[index] - scale->narrow_zero) / scale->narrow_span;
  if (tally_type_size(type) <= 2)
    return ((float)(int32_t)tally_load_integer(samples, type, index) - scale->narrow_zero) /
           scale->narrow_span;
  return (float)((tally_load_sample(samples, type, index) - scale->zero) / scale->span);
}

TALLY_INLINE float tally_levelled_colour(const TallyLumaReader *reader,
                                         const TallySampleRange *range, const void *pixels,
                                         size_t index, int colour) {
  return tally_scaled_sample(&range->colour, pixels, reader->type,
                             index * reader->bands + reader->colours[colour]);
}

/* For a picture that has alpha. */
TALLY_INLINE uint32_t tally_levelled_opacity(const TallyLumaReader *reader,
                                             const TallySampleRange *range, const void *pixels,
                                             size_t index) {
  return tally_share_in_16_bits(tally_scaled_sample(&range->opacity, pixels, reader->type,
                                                    index * reader->bands + reader->alpha));
}

TALLY_INLINE uint32_t tally_levelled_luma(const TallyLumaReader *reader,
                                          const TallySampleRange *range, const void *pixels,
                                          size_t index) {
  const float red = tally_levelled_colour(reader, range, pixels, index, 0);
  if (reader->colours[0] == reader->colours[1])
    return tally_share_in_16_bits(red);
  const float green = tally_levelled_colour(reader, range, pixels, index, 1),
              blue = tally_levelled_colour(reader, range, pixels, index, 2);
  return tally_share_in_16_bits(TALLY_LUMA_RED * 0x1p-16F * red +
                                TALLY_LUMA_GREEN * 0x1p-16F * green +
                                TALLY_LUMA_BLUE * 0x1p-16F * blue);
}

enum { TALLY_FAR_FROM_DATA = UINT8_MAX };

/* Grey, and alpha if there are two bands. */
typedef struct {
  int bands;
  uint16_t *samples;
  uint8_t *distances; /* to the nearest pixel with data; NULL if there are no gaps */
} TallyLevelledPlanes;

TALLY_INLINE void tally_level_pixel(const TallyLumaReader *reader, const TallySampleRange *range,
                                    const void *pixels, size_t from, TallyLevelledPlanes planes,
                                    size_t to) {
  const bool has_data = !range->has_gaps || tally_has_data(reader, pixels, from);
  uint16_t *out = planes.samples + to * planes.bands;
  out[0] = (uint16_t)(has_data ? tally_levelled_luma(reader, range, pixels, from) : 0);
  if (planes.bands == 2)
    out[1] = (uint16_t)tally_levelled_opacity(reader, range, pixels, from);
  if (planes.distances)
    planes.distances[to] = has_data ? 0 : (uint8_t)TALLY_FAR_FROM_DATA;
}

TALLY_INLINE void tally_copy_levelled(TallyLevelledPlanes to, size_t to_index,
                                      TallyLevelledPlanes from, size_t from_index) {
  to.distances[to_index] = from.distances[from_index];
  for (int band = 0; band < to.bands; band++)
    to.samples[to_index * to.bands + band] = from.samples[from_index * to.bands + band];
}

TALLY_INLINE void tally_take_if_nearer(TallyLevelledPlanes planes, size_t to, size_t from) {
  const int distance = tally_min(planes.distances[from] + 1, TALLY_FAR_FROM_DATA);
  if (distance > planes.distances[to])
    return;
  tally_copy_levelled(planes, to, planes, from);
  planes.distances[to] = (uint8_t)distance;
}

/* A gap repeats the nearest data, as the image's border does, so that its outline is no edge. Two
 * passes do this to every pixel after its neighbours: one from the top left corner, and one from
 * the bottom right. `x` and `y` count from that corner, and the steps lead away from it. */
TALLY_INLINE void tally_fill_gap(TallyLevelledPlanes planes, int x, int y, ptrdiff_t at,
                                 ptrdiff_t pixel_step, ptrdiff_t row_step) {
  if (planes.distances[at] == 0)
    return;
  if (x > 0)
    tally_take_if_nearer(planes, at, at - pixel_step);
  if (y > 0)
    tally_take_if_nearer(planes, at, at - row_step);
}
