/* Pieces of rows from pixels to emitters, and from exposures to pixels. Compiled by simd.c for each
 * instruction set. */
#pragma once

#include "common/lens/loops.h"
#include "common/light/loops.h"

static const TallyLightLoops *const light_loops =
    &TALLY_THESE_LOOPS(tally_light_baseline, tally_light_avx2);

/* Calls a function whose first argument is a coding. RGB and RGBA are the usual jobs, and a copy
 * with either as constants spares the function's loops most of their questions. */
#define WITH_KNOWN_BANDS(function, coding, ...)                                                    \
  ((coding).colours != 3 ? function(coding, __VA_ARGS__)                                           \
   : (coding).alpha      ? function(in_colour(coding, true), __VA_ARGS__)                          \
                         : function(in_colour(coding, false), __VA_ARGS__))

TALLY_INLINE TallyCoding in_colour(TallyCoding coding, bool alpha) {
  coding.colours = 3;
  coding.alpha = alpha;
  return coding;
}

/* The light of the pixels nearest to a piece of a row, which may reach beyond the image. */
typedef struct {
  size_t first; /* among the frame's pixels */
  int left, last;
  float channels[4 * TALLY_ROW_PIECE];
} DecodedPiece;

static void decode_piece(const TallyLensWork *work, TallyRect piece, DecodedPiece *decoded) {
  const TallyRect pixels = work->frame.pixels;
  decoded->first = tally_nearest_index(pixels, piece.x, piece.y);
  decoded->left = tally_clamp(piece.x, pixels.x, pixels.x + pixels.width - 1);
  decoded->last =
      (int)(tally_nearest_index(pixels, piece.x + piece.width - 1, piece.y) - decoded->first);
  light_loops->decode_row(&work->plan->coding, work->frame.image, decoded->first, decoded->last + 1,
                          decoded->channels);
}

/* tally_lens_emitter() for layer 0. `blurs` is NULL if every pixel has the lowest. */
TALLY_INLINE TallyEmitter visible_emitter(const TallyLens *plan, const TallyLensFrame *frame,
                                          const int16_t *blurs, const DecodedPiece *decoded, int x,
                                          int y) {
  const int index = tally_clamp(x - decoded->left, 0, decoded->last);
  const size_t at = decoded->first + index;
  return tally_blurred_emitter(
      plan, frame, tally_get_light(&plan->coding, decoded->channels, index),
      blurs ? blurs[at] : plan->lowest_blur, at, !tally_rect_contains(frame->pixels, x, y));
}

TALLY_INLINE void develop_known_piece(TallyCoding coding, const TallyLensWork *work,
                                      TallyRect piece, const TallyExposure *exposures,
                                      size_t stride, float *restrict channels) {
  TallyLens plan = *work->plan;
  plan.coding = coding;
  const TallyLensFrame frame = work->frame;
  for (int i = 0; i < piece.width; i++)
    tally_put_light(&coding, channels, i,
                    tally_developed_light(&plan, &frame, work->blurs.snapped, piece.x + i, piece.y,
                                          exposures[i * stride]));
}

static void encode_piece(const TallyLensWork *work, TallyRect piece, const float *channels) {
  light_loops->encode_row(&work->plan->coding, work->frame.result,
                          tally_rect_index(work->frame.cells, piece.x, piece.y), piece.width,
                          channels);
}

static void develop_piece(const TallyLensWork *work, TallyRect piece,
                          const TallyExposure *exposures, size_t stride) {
  float channels[4 * TALLY_ROW_PIECE];
  WITH_KNOWN_BANDS(develop_known_piece, work->plan->coding, work, piece, exposures, stride,
                   channels);
  encode_piece(work, piece, channels);
}
