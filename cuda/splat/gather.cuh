// A small fixed kernel on dense light is a convolution, which one kernel does in shared memory. A
// block turns its patch into the same integers that stamping would add, and sums them along its
// rows. A cell is then those running sums under the stamp's taps.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/splat/arguments.h"

// A plane for each channel. Their width is odd, so threads that run along rows use different banks.
TALLY_INLINE void sum_patch_rows(const TallyGatherArguments &args, TallyRect patch,
                                 uint64_t *running) {
  const TallyStamping &stamping = args.stamping;
  const int area = patch.width * patch.height;
  for (int at = thread_in_block(); at < area; at += TALLY_GATHER_THREADS) {
    const TallyLight light = tally_splat_light(&args.plan, &args.frame, patch.x + at % patch.width,
                                               patch.y + at / patch.width);
    TALLY_UNROLL
    for (int i = 0; i < 4; i++)
      if (i < stamping.channels)
        running[i * area + at] = tally_emitted(&stamping, light, i, args.scales[i]);
  }
  __syncthreads();
  if (thread_in_block() < stamping.channels * patch.height) {
    uint64_t *row = running + thread_in_block() * patch.width, sum = 0;
    TALLY_UNROLL_SOME
    for (int x = 0; x < patch.width; x++)
      row[x] = sum += row[x];
  }
  __syncthreads();
}

TALLY_KERNEL(TALLY_GATHER_THREADS) gather(TALLY_ARGUMENTS(TallyGatherArguments) args) {
  constexpr int ROWS = TALLY_GATHER_ROWS;
  const TallyStamping &stamping = args.stamping;
  const TallyRect own = tally_block_of(args.frame.cells, TALLY_GATHER_WIDTH, TALLY_GATHER_HEIGHT,
                                       static_cast<int>(blockIdx.x)),
                  patch = tally_gather_patch(own.x, own.y, stamping.reach);
  auto *running = shared_memory<uint64_t>();
  sum_patch_rows(args, patch, running);

  const int x = own.x + thread_in_block() % TALLY_GATHER_WIDTH,
            y = own.y + thread_in_block() / TALLY_GATHER_WIDTH * ROWS;
  int64_t sums[ROWS][TALLY_MAX_CHANNELS] = {};
  TALLY_UNROLL
  for (int i = 0; i < 4; i++) {
    const uint64_t *centre =
        running + ((i * patch.height + y - patch.y) * patch.width + x - patch.x);
    uint64_t totals[ROWS] = {};
    TALLY_UNROLL_SOME
    for (int index = args.first_taps[i]; index < args.end_taps[i]; index++) {
      const TallyTap tap = stamping.taps[index];
      const uint64_t *under = centre - (tap.dy * patch.width + tap.dx);
      TALLY_UNROLL
      for (int row = 0; row < ROWS; row++)
        totals[row] += under[row * patch.width] * static_cast<uint64_t>(tap.weight);
    }
    TALLY_UNROLL
    for (int row = 0; row < ROWS; row++)
      sums[row][i] = static_cast<int64_t>(totals[row]);
  }
  TALLY_UNROLL
  for (int row = 0; row < ROWS; row++) {
    TallyExposure exposure = {};
    tally_splat_expose(&stamping, sums[row], &exposure);
    if (tally_rect_contains(own, x, y + row))
      tally_splat_develop(&args.plan, &args.frame, x, y + row, exposure.light);
  }
}

struct alignas(16) Pixel {
  float parts[4];
};

// A plain 3×3 needs no shared memory: a warp runs down its columns, and each lane gets its
// neighbours' integers by shuffle. Its weights are positive, so a product is two instructions.
TALLY_KERNEL(TALLY_GATHER_THREADS)
gather_plain_3x3(TALLY_ARGUMENTS(TallySmallGatherArguments) args) {
  constexpr int ROWS = TALLY_SMALL_GATHER_ROWS;
  const TallySplatFrame &frame = args.frame;
  const TallyCoding coding = tally_plain_coding(TALLY_F32, 3, true, false);
  const TallyRect own =
      tally_block_of(frame.cells, TALLY_SMALL_GATHER_WIDTH, ROWS, thread_in_grid() / WARP);
  const int lane = lane_in_warp(), x = own.x + lane - 1;
  const auto *image = static_cast<const Pixel *>(frame.image);
  Pixel stored[ROWS + 2];
  TALLY_UNROLL
  for (int row = 0; row < ROWS + 2; row++)
    stored[row] = image[tally_nearest_index(frame.pixels, x, own.y + row - 1)];
  int64_t sums[ROWS][4] = {};
  TALLY_UNROLL
  for (int row = 0; row < ROWS + 2; row++) {
    const TallyLight light = tally_decode(&coding, stored[row].parts, 0);
    TALLY_UNROLL
    for (int i = 0; i < 4; i++) {
      const auto value = tally_round_wide(light.part[i] * args.scale);
      const int64_t values[] = {warp_read(value, (lane + 1) % WARP), value,
                                warp_read(value, (lane + WARP - 1) % WARP)};
      TALLY_UNROLL
      for (int tap = 0; tap < 9; tap++)
        if (const int to = row + tap / 3 - 2; to >= 0 && to < ROWS)
          sums[to][i] += values[tap % 3] * static_cast<uint32_t>(args.weights[tap / 3][tap % 3]);
    }
    if (row < 2 || !tally_rect_contains(own, x, own.y + row - 2))
      continue;
    Pixel pixel;
    tally_encode(&coding, pixel.parts, 0, tally_light_of(&coding, sums[row - 2], args.unit, 1));
    static_cast<Pixel *>(frame.result)[tally_rect_index(frame.cells, x, own.y + row - 2)] = pixel;
  }
}
