/* From stored samples to 16-bit grey: their extent, their scale and their gaps. Shared by the CPU
 * and the GPU. */
#pragma once

#include "common/edges/edges.h"
#include "common/image/nodata.h"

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
  return !(fabs(sample) < 1e38) || tally_is_nodata(nodata, sample);
}

/* As stored. It is false if the pixel has no data. */
TALLY_INLINE bool tally_stored_luma(const TallyLumaReader *reader, const void *pixels, size_t index,
                                    double *luma) {
  if (reader->alpha_marks_data && !(tally_stored_opacity(reader, pixels, index) > 0))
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

/* The share of white below black that sharpening or a wide gamut gives a picture. */
#define TALLY_OVERSHOOT (1.0 / 16)

/* Of the luma of the pixels that show. The order in which extents are merged does not matter. */
typedef struct {
  double lowest, highest, most_opaque;
  uint64_t below, between, above; /* black and white */
  uint64_t shown, missing;
} TallyLumaExtent;

TALLY_INLINE TallyLumaExtent tally_no_lumas(void) {
  const TallyLumaExtent none = {HUGE_VAL, -HUGE_VAL, 0, 0, 0, 0, 0, 0};
  return none;
}

TALLY_INLINE void tally_widen_luma_extent(TallyLumaExtent *extent, double lowest, double highest,
                                          double opacity) {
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
  } else if (opacity > 0) {
    tally_widen_luma_extent(extent, luma, luma, opacity);
    extent->below += luma < -TALLY_OVERSHOOT * reader->white;
    extent->between += luma > 0 && luma < reader->white;
    extent->above += luma > reader->white;
    extent->shown++;
  }
}

typedef struct {
  double black, white, opaque; /* as stored */
  bool stretched;              /* they are not those of the sample type */
  bool has_gaps;               /* some pixels have no data, and should be filled */
} TallySampleRange;

enum { TALLY_FAR_FROM_DATA = UINT8_MAX };

/* Grey, and alpha if there are two bands. */
typedef struct {
  int bands;
  uint16_t *samples;
  uint8_t *distances; /* to the nearest pixel with data; NULL if there are no gaps */
} TallyLevelledPlanes;

TALLY_INLINE uint16_t tally_share_in_16_bits(double share) {
  if (share >= 1)
    return TALLY_WHITE;
  return share > 0 ? (uint16_t)tally_nearest_integer(share * TALLY_WHITE) : 0;
}

TALLY_INLINE void tally_level_pixel(const TallyLumaReader *reader, const TallySampleRange *range,
                                    const void *pixels, size_t from, TallyLevelledPlanes planes,
                                    size_t to) {
  double luma;
  const bool has_data = tally_stored_luma(reader, pixels, from, &luma);
  uint16_t *out = planes.samples + to * planes.bands;
  out[0] =
      has_data ? tally_share_in_16_bits((luma - range->black) / (range->white - range->black)) : 0;
  if (planes.bands == 2)
    out[1] = tally_share_in_16_bits(tally_stored_opacity(reader, pixels, from) / range->opaque);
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
