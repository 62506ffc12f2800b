// A small fixed kernel on dense light is a convolution. A block turns its patch into the same
// integers that stamping would add, in shared memory, and each thread sums its own pixels.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/splat/arguments.h"

// FIXED_REACH is 0 if the plan decides it.
template <int FIXED_REACH>
TALLY_INLINE void gather_patch(const TallyScatter &plan, const TallyFrame &frame) {
  const int reach = FIXED_REACH ? FIXED_REACH : plan.reach,
            across = tally_divide_up(frame.cells.width, TALLY_GATHER_WIDTH);
  const int left = frame.cells.x + static_cast<int>(blockIdx.x) % across * TALLY_GATHER_WIDTH;
  const int top = frame.cells.y + static_cast<int>(blockIdx.x) / across * TALLY_GATHER_HEIGHT;
  const int pitch = TALLY_GATHER_WIDTH + 2 * reach,
            area = pitch * (TALLY_GATHER_HEIGHT + 2 * reach);
  auto *values = shared_memory<int64_t>();
  float scales[4];
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    scales[i] = plan.stamps[i < plan.planes ? i : 0].scale;
  TALLY_UNROLL_SOME
  for (int at = thread_in_block(); at < area; at += TALLY_SPLAT_THREADS) {
    const TallyLight light =
        tally_splat_light(&plan, &frame, left - reach + at % pitch, top - reach + at / pitch);
    TALLY_UNROLL
    for (int i = 0; i < 4; i++)
      if (i < plan.channels)
        values[i * area + at] = tally_emitted(&plan, light, i, scales[i]);
  }
  __syncthreads();

  const int x = thread_in_block() % TALLY_GATHER_WIDTH,
            y = thread_in_block() / TALLY_GATHER_WIDTH * TALLY_GATHER_ROWS;
  int64_t sums[TALLY_GATHER_ROWS][TALLY_MAX_CHANNELS] = {};
  TALLY_UNROLL
  for (int i = 0; i < 4; i++)
    for (int dy = -reach; i < plan.channels && dy <= reach; dy++)
      for (int dx = -reach; dx <= reach; dx++) {
        const int32_t weight = __ldg(
            plan.weights + ((i * TALLY_GATHER_SIDE + dy + TALLY_GATHER_REACH) * TALLY_GATHER_SIDE +
                            dx + TALLY_GATHER_REACH));
        TALLY_UNROLL
        for (int row = 0; row < TALLY_GATHER_ROWS; row++)
          sums[row][i] +=
              weight * values[i * area + (y + row + reach - dy) * pitch + x + reach - dx];
      }
  TALLY_UNROLL
  for (int row = 0; row < TALLY_GATHER_ROWS; row++) {
    TallyExposure exposure = {};
    tally_expose(&plan, sums[row], &exposure);
    if (tally_rect_contains(frame.cells, left + x, top + y + row))
      tally_develop(&plan, &frame, left + x, top + y + row, exposure);
  }
}

TALLY_KERNEL(TALLY_SPLAT_THREADS) gather(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  gather_patch<0>(args.plan, args.frame);
}

// A 3×3 on linear float RGBA is bound by memory only once every choice is made at compile time.
TALLY_KERNEL(TALLY_SPLAT_THREADS) gather_float_rgba(TALLY_ARGUMENTS(TallyScatterArguments) args) {
  TallyScatter plan = args.plan;
  TallyFrame frame = args.frame;
  plan.coding = {TALLY_F32, 3, true, false, nullptr, nullptr};
  plan.channels = 4;
  plan.lens = false;
  frame.image = __builtin_assume_aligned(frame.image, 16);
  frame.result = __builtin_assume_aligned(frame.result, 16);
  gather_patch<1>(plan, frame);
}
