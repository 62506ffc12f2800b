// Runs the obvious code and Tally's for each of five write conflicts, and prints counts and times.
// From the top folder: nvcc -std=c++17 -arch=native -I. examples/write-conflicts.cu && ./a.out
#include "cuda/patterns/histogram.cuh"
#include "cuda/patterns/row-counts.cuh"
#include "cuda/patterns/scatter.cuh"
#include "cuda/patterns/sums.cuh"
#include "tests/bench/timer.cuh"

#include <bitset>
#include <numeric>

// Every pixel is 1, and every kernel has a thread for each.
constexpr int SIDE = 2048, PIXELS = SIDE * SIDE, THREADS = 256, BINS = 32 * 32, SUMS = 21;

__global__ void obvious_histogram(const uint8_t *pixels, uint32_t *counts) {
  counts[pixels[thread_in_grid()]]++;
}

__global__ void right_histogram(const uint8_t *pixels, uint32_t *counts) {
  BlockHistogram histogram(shared_memory<uint32_t>(), BINS, counts);
  histogram.add(pixels[thread_in_grid()]);
  histogram.flush();
}

__global__ void obvious_scatter(const uint8_t *pixels, uint32_t *sums) {
  for (int tap = 0; tap < 9; tap++) {
    const int x = thread_in_grid() % SIDE + tap % 3 - 1, y = thread_in_grid() / SIDE + tap / 3 - 1;
    if (tally_rect_contains({0, 0, SIDE, SIDE}, x, y))
      reinterpret_cast<uint64_t *>(sums)[y * SIDE + x] += pixels[thread_in_grid()];
  }
}

__global__ void right_scatter(const uint8_t *pixels, uint32_t *sums) {
  const SumPlanes plane = {{0, 0, SIDE, SIDE}, reinterpret_cast<uint64_t *>(sums)};
  const uint64_t values[] = {pixels[thread_in_grid()]};
  for (int tap = 0; tap < 9; tap++)
    plane.add(thread_in_grid() % SIDE + tap % 3 - 1, thread_in_grid() / SIDE + tap / 3 - 1, 1,
              values);
}

__global__ void obvious_rows(const uint8_t *pixels, uint32_t *counts) {
  if (pixels[thread_in_grid()] > 0)
    counts[thread_in_grid() / SIDE]++;
}

__global__ void right_rows(const uint8_t *pixels, uint32_t *counts) {
  mark_rows({SIDE, SIDE, SIDE / WARP, counts + SIDE, counts},
            [&](int x, int y) { return pixels[y * SIDE + x] > 0; });
}

__global__ void obvious_bits(const uint8_t *pixels, uint32_t *mask) {
  reinterpret_cast<uint8_t *>(mask)[thread_in_grid() / 8] |= pixels[thread_in_grid()]
                                                             << thread_in_grid() % 8;
}

__global__ void right_bits(const uint8_t *pixels, uint32_t *mask) {
  pack_bits(pixels[thread_in_grid()], mask + thread_in_grid() / WARP);
}

// Each block's tree is right by itself, but blocks meet in the totals.
__global__ void obvious_sums(const uint8_t *pixels, uint32_t *totals) {
  auto *tree = shared_memory<uint32_t>();
  for (int i = 0; i < SUMS; i++) {
    tree[threadIdx.x] = pixels[thread_in_grid()];
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half)
        tree[threadIdx.x] += tree[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
      totals[i] += tree[0];
  }
}

__global__ void right_sums(const uint8_t *pixels, uint32_t *totals) {
  uint32_t sums[SUMS];
  for (uint32_t &sum : sums)
    sum = pixels[thread_in_grid()];
  block_sums(sums, shared_memory<uint32_t>());
  for (int i = 0; threadIdx.x == 0 && i < SUMS; i++)
    atomicAdd(&totals[i], sums[i]);
}

using Kernel = void (*)(const uint8_t *, uint32_t *);

struct Conflict {
  const char *name;
  Kernel obvious, right;
  int words; // of the result that are added up
  long expected;
};

int main() {
  const Conflict conflicts[] = {{"one cell", obvious_histogram, right_histogram, BINS, PIXELS},
                                {"neighbourhoods", obvious_scatter, right_scatter, 2 * PIXELS,
                                 (3L * SIDE - 2) * (3 * SIDE - 2)},
                                {"row counts", obvious_rows, right_rows, SIDE, PIXELS},
                                {"bits", obvious_bits, right_bits, PIXELS / WARP, PIXELS},
                                {"many sums", obvious_sums, right_sums, SUMS, long{SUMS} * PIXELS}};
  auto *pixels = on_device<uint8_t>(PIXELS);
  auto *result = on_device<uint32_t>(2 * PIXELS);
  check(cudaMemset(pixels, 1, PIXELS), "cudaMemset");
  bool exact = true;
  std::printf("%-16s%12s%12s%8s%12s%8s\n", "", "expected", "obvious", "ms", "Tally", "ms");
  for (const Conflict &conflict : conflicts) {
    std::printf("%-16s%12ld", conflict.name, conflict.expected);
    for (const Kernel kernel : {conflict.obvious, conflict.right}) {
      const auto launch = [&] {
        kernel<<<PIXELS / THREADS, THREADS, sizeof(uint32_t) * BINS>>>(pixels, result);
      };
      const float milliseconds = median_milliseconds(launch);
      std::vector<uint32_t> words(conflict.words);
      check(cudaMemset(result, 0, sizeof *result * conflict.words), "cudaMemset");
      launch();
      check(cudaMemcpy(words.data(), result, sizeof *result * words.size(), cudaMemcpyDeviceToHost),
            "cudaMemcpy");
      const long count =
          std::accumulate(words.begin(), words.end(), 0L, [&](long sum, uint32_t word) {
            return sum + static_cast<long>(
                             conflict.right == right_bits ? std::bitset<32>(word).count() : word);
          });
      std::printf("%12ld%8.3f", count, milliseconds);
      exact &= kernel == conflict.obvious || count == conflict.expected;
    }
    std::printf("\n");
  }
  return exact ? EXIT_SUCCESS : EXIT_FAILURE;
}
