// Measures how fast the card copies at best, and prints it as JSON, in GB/s.
#include "timer.cuh"

int main() {
  constexpr size_t SIZE = 256 << 20;
  char *pinned = nullptr, *first = on_device<char>(SIZE), *second = on_device<char>(SIZE);
  check(cudaMallocHost(&pinned, SIZE), "cudaMallocHost");
  const auto copy_rate = [](void *to, const void *from) {
    return SIZE / 1e6 /
           median_milliseconds([&] { cudaMemcpyAsync(to, from, SIZE, cudaMemcpyDefault); });
  };
  std::printf("{\"upload\": %f, \"download\": %f, \"device memory\": %f}\n",
              copy_rate(first, pinned), copy_rate(pinned, first), 2 * copy_rate(second, first));
}
