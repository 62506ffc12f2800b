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

/* A piece's light, part by part, so that loops over it vectorise. */
typedef struct {
  float parts[4][TALLY_ROW_PIECE];
  float sharp_shares[TALLY_ROW_PIECE];
  int16_t blurs[TALLY_ROW_PIECE];
} GrainyPiece;

TALLY_INLINE TallyLight light_in(const GrainyPiece *grainy, int i) {
  return (TallyLight){
      {grainy->parts[0][i], grainy->parts[1][i], grainy->parts[2][i], grainy->parts[3][i]}};
}

/* tally_with_grain(), with the one step that reads a table in a loop of its own. */
static void add_grain(const TallyGrain *grain, TallyRect piece, GrainyPiece *restrict grainy) {
  const uint32_t seed = grain->seed;
  float tones[TALLY_ROW_PIECE];
  TallySigmas sigmas[TALLY_ROW_PIECE];
  for (int i = 0; i < piece.width; i++)
    tones[i] = tally_tone_of(light_in(grainy, i));
  for (int i = 0; i < piece.width; i++)
    sigmas[i] = tally_sigmas_at(grain, tones[i]);
  for (int i = 0; i < piece.width; i++) {
    const TallyLight light = tally_with_noise(
        seed, sigmas[i], light_in(grainy, i),
        tally_noise_lost(grainy->blurs[i], grainy->sharp_shares[i]), piece.x + i, piece.y);
    TALLY_UNROLL
    for (int part = 0; part < 3; part++)
      grainy->parts[part][i] = light.part[part];
  }
}

TALLY_INLINE void develop_known_piece(TallyCoding coding, const TallyLensWork *work,
                                      TallyRect piece, const TallyExposure *exposures,
                                      size_t stride, float *restrict channels) {
  TallyLens plan = *work->plan;
  plan.coding = coding;
  const TallyLensFrame frame = work->frame;
  const size_t first = tally_rect_index(frame.pixels, piece.x, piece.y);
  GrainyPiece grainy;
  for (int i = 0; i < piece.width; i++) {
    const TallyExposure exposure = exposures[i * stride];
    const float sharp = tally_sharp_share(&plan, &frame, first + i, exposure);
    const TallyLight light = tally_smooth_light(&plan, &frame, first + i, exposure, sharp);
    if (!plan.grain) {
      tally_put_light(&coding, channels, i, light);
      continue;
    }
    TALLY_UNROLL
    for (int part = 0; part < 4; part++)
      grainy.parts[part][i] = light.part[part];
    grainy.sharp_shares[i] = sharp;
    grainy.blurs[i] =
        (int16_t)(work->blurs.snapped ? work->blurs.snapped[first + i] : plan.lowest_blur);
  }
  if (!plan.grain)
    return;
  add_grain(plan.grain, piece, &grainy);
  for (int i = 0; i < piece.width; i++)
    tally_put_light(&coding, channels, i, light_in(&grainy, i));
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
