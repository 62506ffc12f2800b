/* The steps around convolving, for a lens with one blur. Compiled by simd.c for each instruction
 * set. Rows have a last channel for coverage only if there is a subject. */
#pragma once

#include "common/lens/rows-simd.h"

TALLY_INLINE void emit_known_piece(TallyCoding coding, const TallyLensWork *work, TallyRect piece,
                                   float *restrict channels) {
  TallyLens plan = *work->plan;
  plan.coding = coding;
  const TallyLensFrame frame = work->frame;
  DecodedPiece decoded;
  decode_piece(work, piece, &decoded);
  const int bands = tally_coding_bands(&coding);
  for (int i = 0; i < piece.width; i++) {
    const TallyEmitter emitter =
        visible_emitter(&plan, &frame, NULL, &decoded, piece.x + i, piece.y);
    if (!frame.subject) {
      tally_put_light(&coding, channels, i, emitter.light);
      continue;
    }
    const float scale = emitter.stamp == TALLY_NO_STAMP ? 0 : work->stamps[emitter.stamp].scale;
    TALLY_UNROLL
    for (int channel = 0; channel < TALLY_MAX_CHANNELS; channel++)
      if (channel <= bands)
        channels[i * (bands + 1) + channel] =
            tally_channel_of(&coding, emitter.light, channel) * scale;
  }
}

static void emit_row(const void *context, TallyRect row, float *channels) {
  const TallyLensWork *work = context;
  const TallyLens *plan = work->plan;
  const TallyRect pixels = work->frame.pixels;
  const size_t count = tally_coding_bands(&plan->coding) + (work->frame.subject != NULL);
  for (int i = 0; i < tally_block_count(row, TALLY_ROW_PIECE, 1); i++) {
    const TallyRect piece = tally_block_of(row, TALLY_ROW_PIECE, 1, i);
    float *own = channels + (piece.x - row.x) * count;
    if (!work->frame.subject && plan->highlights == 0 && piece.x >= pixels.x &&
        piece.x + piece.width <= pixels.x + pixels.width)
      light_loops->decode_row(&plan->coding, work->frame.image,
                              tally_nearest_index(pixels, piece.x, piece.y), piece.width, own);
    else
      WITH_KNOWN_BANDS(emit_known_piece, plan->coding, work, piece, own);
  }
}

TALLY_INLINE void expose_known_piece(TallyCoding coding, const TallyLensWork *work, int count,
                                     const float *channels, TallyExposure *restrict exposures) {
  const int bands = tally_coding_bands(&coding);
  const bool has_coverage = work->frame.subject != NULL;
  for (int i = 0; i < count; i++, channels += bands + has_coverage) {
    const float coverage = has_coverage ? channels[bands] : work->even_coverage;
    TallyLight light = tally_get_light(&coding, channels, 0);
    if (!coding.alpha)
      light.part[TALLY_ALPHA] = coverage;
    TallyExposure exposure = {0};
    tally_expose_to(&exposure, light, coverage);
    exposures[i] = exposure;
  }
}

static void develop_row(const void *context, TallyRect row, float *channels) {
  const TallyLensWork *work = context;
  const TallyLens *plan = work->plan;
  const size_t count = tally_coding_bands(&plan->coding) + (work->frame.subject != NULL);
  if (!work->frame.subject && !plan->grain) {
    /* Exposing and developing then come to this. */
    const float gain = 1 / work->even_coverage;
    for (size_t i = 0; i < count * row.width; i++)
      channels[i] *= gain;
    encode_piece(work, row, channels);
    return;
  }
  for (int i = 0; i < tally_block_count(row, TALLY_ROW_PIECE, 1); i++) {
    const TallyRect piece = tally_block_of(row, TALLY_ROW_PIECE, 1, i);
    TallyExposure exposures[TALLY_ROW_PIECE];
    WITH_KNOWN_BANDS(expose_known_piece, plan->coding, work, piece.width,
                     channels + (piece.x - row.x) * count, exposures);
    develop_piece(work, piece, exposures, 1);
  }
}
