// A small fixed kernel on dense light is a convolution. A block turns its patch into the same
// integers that stamping would add, in shared memory, and each thread sums its own pixels.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/splat/arguments.h"

TALLY_KERNEL(TALLY_GATHER_THREADS) gather(TALLY_ARGUMENTS(TallyGatherArguments) args) {
  const TallySplat &plan = args.plan;
  const TallyStamping &stamping = args.stamping;
  const TallySplatFrame &frame = args.frame;
  const int reach = stamping.reach, across = tally_divide_up(frame.cells.width, TALLY_GATHER_WIDTH);
  const int left = frame.cells.x + static_cast<int>(blockIdx.x) % across * TALLY_GATHER_WIDTH;
  const int top = frame.cells.y + static_cast<int>(blockIdx.x) / across * TALLY_GATHER_HEIGHT;
  const int pitch = TALLY_GATHER_WIDTH + 2 * reach,
            area = pitch * (TALLY_GATHER_HEIGHT + 2 * reach);
  auto *values = shared_memory<int64_t>();
  TALLY_UNROLL_SOME
  for (int at = thread_in_block(); at < area; at += TALLY_GATHER_THREADS) {
    const TallyLight light =
        tally_splat_light(&plan, &frame, left - reach + at % pitch, top - reach + at / pitch);
    TALLY_UNROLL
    for (int i = 0; i < 4; i++)
      if (i < stamping.channels)
        values[i * area + at] = tally_emitted(&stamping, light, i, args.scales[i]);
  }
  __syncthreads();

  const int x = thread_in_block() % TALLY_GATHER_WIDTH,
            y = thread_in_block() / TALLY_GATHER_WIDTH * TALLY_GATHER_ROWS;
  int64_t sums[TALLY_GATHER_ROWS][TALLY_MAX_CHANNELS] = {};
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    for (int dy = -reach; i < stamping.channels && dy <= reach; dy++)
      for (int dx = -reach; dx <= reach; dx++) {
        const int32_t weight = __ldg(
            args.weights + ((i * TALLY_GATHER_SIDE + dy + TALLY_GATHER_REACH) * TALLY_GATHER_SIDE +
                            dx + TALLY_GATHER_REACH));
        TALLY_UNROLL
        for (int row = 0; row < TALLY_GATHER_ROWS; row++)
          sums[row][i] +=
              weight * values[i * area + (y + row + reach - dy) * pitch + x + reach - dx];
      }
  TALLY_UNROLL
  for (int row = 0; row < TALLY_GATHER_ROWS; row++) {
    TallyExposure exposure = {};
    tally_splat_expose(&stamping, sums[row], &exposure);
    if (tally_rect_contains(frame.cells, left + x, top + y + row))
      tally_splat_develop(&plan, &frame, left + x, top + y + row, exposure.light);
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
