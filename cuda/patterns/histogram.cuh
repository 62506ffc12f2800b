// Write conflict: many threads increment one cell of a matrix.
//
// `counts[bin]++` reads, adds and writes, so threads that meet in a bin lose updates. A global
// atomic for each is exact, but all blocks then queue at the same few addresses. Here each block
// counts in its own shared memory, where atomics are a hundred times faster, and adds its totals to
// the global counts once.
//
// Every thread of the block constructs the histogram, adds any number of bins, and calls flush().
// The global counts start at zero.
#pragma once

#include "cuda/kernel.cuh"

// For bins that all fit: 4 bytes of shared memory each.
class BlockHistogram {
public:
  __device__ BlockHistogram(uint32_t *shared, int bins, uint32_t *global)
      : counts(shared), size(bins), totals(global) {
    for (int bin = thread_in_block(); bin < size; bin += block_threads())
      counts[bin] = 0;
    __syncthreads();
  }

  __device__ void add(uint32_t bin) { atomicAdd(&counts[bin], 1U); }

  __device__ void flush() { flush_part(0, size, totals); }

  // Instead of flush(), where runs of bins belong in different places. Each counts `weight`
  // times.
  __device__ void flush_part(int first, int bins, uint32_t *global, uint32_t weight = 1) {
    __syncthreads();
    for (int bin = thread_in_block(); bin < bins; bin += block_threads())
      if (counts[first + bin])
        atomicAdd(&global[bin], weight * counts[first + bin]);
  }

private:
  uint32_t *counts;
  int size;
  uint32_t *totals;
};

// For any number of bins: 8 bytes for each slot, whose count is a power of two. The first bin to
// reach a slot owns it, and others count globally. Crowded bins tend to come first, so the global
// atomics that remain seldom meet.
class CachedHistogram {
public:
  __device__ CachedHistogram(uint32_t *shared, int slots, uint32_t *global)
      : owners(shared), counts(shared + slots), size(slots), totals(global) {
    for (int slot = thread_in_block(); slot < size; slot += block_threads()) {
      owners[slot] = NOBODY;
      counts[slot] = 0;
    }
    __syncthreads();
  }

  __device__ void add(uint32_t bin) {
    const uint32_t slot = (bin * 0x9E3779B1U >> 16) & (size - 1);
    const uint32_t owner = atomicCAS(&owners[slot], NOBODY, bin);
    if (owner == NOBODY || owner == bin)
      atomicAdd(&counts[slot], 1U);
    else
      atomicAdd(&totals[bin], 1U);
  }

  __device__ void flush() {
    __syncthreads();
    for (int slot = thread_in_block(); slot < size; slot += block_threads())
      if (counts[slot])
        atomicAdd(&totals[owners[slot]], counts[slot]);
  }

private:
  static constexpr uint32_t NOBODY = ~0U;
  uint32_t *owners, *counts;
  int size;
  uint32_t *totals;
};
