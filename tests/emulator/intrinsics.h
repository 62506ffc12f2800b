// CUDA's language and cuda/kernel.cuh's wrappers, for compiling the real kernels as host C++.
#pragma once

#include "tests/emulator/threads.h"

#include <cstdint>
#include <cstring>
#include <gmodule.h>

#define __device__
#define TALLY_ARGUMENTS(Type) const Type &
#define TALLY_KERNEL(most_threads) extern "C" G_MODULE_EXPORT void

#define threadIdx (emulated.thread)
#define blockIdx (emulated.block)
#define blockDim (emulated.block_size)
#define gridDim (emulated.grid_size)

inline void __syncthreads() {
  emulated_block_barrier();
}

inline void warp_sync() {
  emulated_warp_barrier();
}

template <typename T> T *shared_memory() {
  return static_cast<T *>(emulated.shared);
}

template <typename T> T warp_read(T value, int lane) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = emulated_warp_exchange(bits, lane);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

inline uint32_t warp_ballot(bool flag) {
  return emulated_warp_ballot(flag);
}

inline int __popc(uint32_t bits) {
  return __builtin_popcount(bits);
}

inline int __ffs(int bits) {
  return __builtin_ffs(bits);
}

inline int __clzll(long long bits) {
  return __builtin_clzll(bits);
}

inline uint32_t __funnelshift_r(uint32_t low, uint32_t high, uint32_t shift) {
  return static_cast<uint32_t>((static_cast<uint64_t>(high) << 32 | low) >> shift % 32);
}

inline uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t places) {
  uint32_t bytes = 0;
  for (int i = 0; i < 4; i++)
    bytes |= ((static_cast<uint64_t>(high) << 32 | low) >> 8 * (places >> 4 * i & 7) & 0xFF)
             << 8 * i;
  return bytes;
}

inline int64_t multiply_add_wide(int32_t a, int32_t b, int64_t c) {
  return int64_t{a} * b + c;
}

inline void prefetch(const void *) {}

template <typename T> T __ldg(const T *address) {
  return *address;
}

// Threads only change places at barriers, so plain arithmetic is atomic.
template <typename T> T atomicAdd(T *address, T value) {
  const T old = *address;
  *address = old + value;
  return old;
}

inline uint32_t atomicInc(uint32_t *address, uint32_t last) {
  const uint32_t old = *address;
  *address = old >= last ? 0 : old + 1;
  return old;
}

template <typename T> T atomicOr(T *address, T value) {
  const T old = *address;
  *address = old | value;
  return old;
}

template <typename T> T atomicCAS(T *address, T expected, T value) {
  const T old = *address;
  if (old == expected)
    *address = value;
  return old;
}

template <typename T> void atomicMin(T *address, T value) {
  *address = value < *address ? value : *address;
}

template <typename T> void atomicMax(T *address, T value) {
  *address = value > *address ? value : *address;
}

template <typename T> void atomicAnd(T *address, T value) {
  *address &= value;
}
