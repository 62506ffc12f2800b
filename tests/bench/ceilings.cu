// Measures what the card can do at best, and prints it as JSON, in billions a second.
#include "timer.cuh"

constexpr int BLOCKS = 4096, THREADS = 1024, ROUNDS = 1024;

__global__ void add_in_shared_memory(unsigned *out) {
  __shared__ unsigned counts[2 * THREADS];
  counts[threadIdx.x] = counts[THREADS + threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 16
  for (int round = 0; round < ROUNDS; round++)
    atomicAdd(&counts[threadIdx.x + round], 1U);
  __syncthreads();
  out[blockIdx.x * THREADS + threadIdx.x] = counts[threadIdx.x];
}

int main() {
  constexpr size_t SIZE = 256 << 20;
  char *pinned = nullptr, *first = on_device<char>(SIZE), *second = on_device<char>(SIZE);
  check(cudaMallocHost(&pinned, SIZE), "cudaMallocHost");
  const auto copy_rate = [](void *to, const void *from) {
    return SIZE / 1e6 /
           median_milliseconds([&] { cudaMemcpyAsync(to, from, SIZE, cudaMemcpyDefault); });
  };
  const float adding = median_milliseconds(
      [&] { add_in_shared_memory<<<BLOCKS, THREADS>>>(reinterpret_cast<unsigned *>(first)); });
  std::printf("{\"upload\": %f, \"download\": %f, \"device memory\": %f, \"shared atomics\": %f}\n",
              copy_rate(first, pinned), copy_rate(pinned, first), 2 * copy_rate(second, first),
              1e-6 * BLOCKS * THREADS * ROUNDS / adding);
}
