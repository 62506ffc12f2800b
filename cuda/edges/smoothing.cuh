// The Gaussian blur before Canny.
#pragma once

#include "cuda/edges/arguments.h"
#include "cuda/kernel.cuh"

// A block's piece of the image, smoothed across and then down in shared memory. Each thread blurs a
// run of values, so that it loads most of them once.
class SmoothedPatch {
public:
  __device__ SmoothedPatch(const TallyEdgePlan &edges, uint16_t *memory, TallyRect rect)
      : plan(edges), left(rect.x - 1), top(rect.y - 1), rows(TALLY_EDGE_HEIGHT + 2 * plan.radius),
        pitch(tally_luma_pitch(plan.radius)), lumas(memory), across(memory + rows * pitch) {}

  template <typename Luma> __device__ void load(Luma luma_at) const {
    // Each lane keeps to a column, so that its loads differ only by their row.
    for (int x = lane_in_warp(); x < TALLY_EDGE_WIDTH + 2 * plan.radius; x += WARP) {
      const int column = tally_clamp(left - plan.radius + x, 0, plan.width - 1);
      TALLY_UNROLL_SOME
      for (int y = thread_in_block() / WARP; y < rows; y += TALLY_EDGE_THREADS / WARP)
        lumas[y * pitch + x] = static_cast<uint16_t>(
            luma_at(tally_clamp(top - plan.radius + y, 0, plan.height - 1) * plan.width + column));
    }
    __syncthreads();
  }

  // The result takes the place of the lumas.
  __device__ void smooth() const {
    if (plan.radius == 0)
      return;
    for (int run = thread_in_block(); run < rows * (TALLY_EDGE_WIDTH / RUN);
         run += TALLY_EDGE_THREADS) {
      const int x = run / rows * RUN, y = run % rows;
      blur_run(lumas + (y * pitch + x + plan.radius), 1, across + (y * TALLY_SMOOTH_PITCH + x));
    }
    __syncthreads();
    for (int run = thread_in_block(); run < TALLY_EDGE_WIDTH * TALLY_EDGE_HEIGHT / RUN;
         run += TALLY_EDGE_THREADS) {
      const int at = run / TALLY_EDGE_WIDTH * RUN * TALLY_SMOOTH_PITCH + run % TALLY_EDGE_WIDTH;
      blur_run(across + (at + plan.radius * TALLY_SMOOTH_PITCH), TALLY_SMOOTH_PITCH, lumas + at);
    }
    __syncthreads();
  }

  __device__ const uint16_t *row(int y) const {
    return lumas + (tally_clamp(y, 0, plan.height - 1) - top) * TALLY_SMOOTH_PITCH;
  }

  __device__ int column(int x) const { return tally_clamp(x, 0, plan.width - 1) - left; }

private:
  static constexpr int RUN = 16;

  __device__ void blur_run(const uint16_t *from, int stride, uint16_t *to) const {
    uint32_t sums[RUN], before[RUN], after[RUN];
    TALLY_UNROLL
    for (int i = 0; i < RUN; i++) {
      before[i] = after[i] = from[i * stride];
      sums[i] = (1 << (TALLY_BLUR_BITS - 1)) + plan.weights[0] * before[i];
    }
    TALLY_UNROLL_SOME
    for (int reach = 1; reach <= plan.radius; reach++) {
      TALLY_UNROLL
      for (int i = 1; i < RUN; i++) {
        before[RUN - i] = before[RUN - i - 1];
        after[i - 1] = after[i];
      }
      before[0] = from[-reach * stride];
      after[RUN - 1] = from[(RUN - 1 + reach) * stride];
      TALLY_UNROLL
      for (int i = 0; i < RUN; i++)
        sums[i] += plan.weights[reach] * (before[i] + after[i]);
    }
    TALLY_UNROLL
    for (int i = 0; i < RUN; i++)
      to[i * stride] = static_cast<uint16_t>(sums[i] >> TALLY_BLUR_BITS);
  }

  const TallyEdgePlan &plan;
  int left, top, rows, pitch;
  uint16_t *lumas, *across;
};
