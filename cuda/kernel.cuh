// What every kernel includes. The few wrappers here let the same source compile for the host,
// where the tests' emulated driver supplies them.
#pragma once

#include "common/base/portable.h"

constexpr int WARP = 32;

#ifdef __CUDACC__

#if __CUDA_ARCH__ >= 700
#define TALLY_ARGUMENTS(Type) const __grid_constant__ Type
#else
#define TALLY_ARGUMENTS(Type) const Type
#endif
#define TALLY_KERNEL(most_threads) extern "C" __global__ void __launch_bounds__(most_threads)

// All shared memory is sized by the launch.
template <typename T> TALLY_INLINE T *shared_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<T *>(bytes);
}

// Every lane of the warp must make these calls together.
template <typename T> TALLY_INLINE T warp_read(T value, int lane) {
  return __shfl_sync(~0U, value, lane);
}

TALLY_INLINE uint32_t warp_ballot(bool flag) {
  return __ballot_sync(~0U, flag);
}

TALLY_INLINE void warp_sync() {
  __syncwarp();
}

// One instruction, where the compiler might widen the factors first and take five.
TALLY_INLINE int64_t multiply_add_wide(int32_t a, int32_t b, int64_t c) {
  asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(c) : "r"(a), "r"(b));
  return c;
}

TALLY_INLINE void prefetch(const void *address) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

#endif

TALLY_INLINE int thread_in_block() {
  return static_cast<int>(threadIdx.x);
}

TALLY_INLINE int block_threads() {
  return static_cast<int>(blockDim.x);
}

TALLY_INLINE int thread_in_grid() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

TALLY_INLINE int grid_threads() {
  return static_cast<int>(gridDim.x * blockDim.x);
}

TALLY_INLINE int lane_in_warp() {
  return static_cast<int>(threadIdx.x % WARP);
}

TALLY_INLINE int lowest_bit(uint32_t bits) {
  return __ffs(static_cast<int>(bits)) - 1;
}

// The sum of this lane's value and those of the lanes before it.
template <typename T> TALLY_INLINE T warp_prefix_sum(T value) {
  TALLY_UNROLL
  for (int reach = 1; reach < WARP; reach *= 2) {
    const T before = warp_read(value, (lane_in_warp() - reach) & (WARP - 1));
    if (lane_in_warp() >= reach)
      value += before;
  }
  return value;
}

template <typename T> TALLY_INLINE T warp_max(T value) {
  TALLY_UNROLL
  for (int reach = 1; reach < WARP; reach *= 2) {
    const T other = warp_read(value, lane_in_warp() ^ reach);
    value = other > value ? other : value;
  }
  return value;
}
