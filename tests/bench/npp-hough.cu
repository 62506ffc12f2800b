// Times NPP's Hough transform on a square 8-bit edge map, from the map on the device to sorted
// peaks. It is compiled on the GPU host alone: nvcc npp-hough.cu -lnppif -lnppc
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <npp.h>
#include <vector>

static void check(int status, const char *what) {
  if (status != 0) {
    std::fprintf(stderr, "%s failed with %d\n", what, status);
    std::exit(EXIT_FAILURE);
  }
}

template <typename T> static T *on_device(size_t count) {
  T *memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "cudaMalloc");
  return memory;
}

static NppStreamContext default_context() {
  cudaDeviceProp gpu;
  check(cudaGetDeviceProperties(&gpu, 0), "cudaGetDeviceProperties");
  NppStreamContext context = {};
  context.nMultiProcessorCount = gpu.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = gpu.maxThreadsPerBlock;
  context.nSharedMemPerBlock = gpu.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = gpu.major;
  context.nCudaDevAttrComputeCapabilityMinor = gpu.minor;
  return context;
}

int main(int argc, char **argv) {
  constexpr int RUNS = 9, MOST_LINES = 100;
  check(argc != 4, "usage: npp-hough SAMPLES SIDE MIN-VOTES;");
  const int side = std::atoi(argv[2]), min_votes = std::atoi(argv[3]);
  std::vector<char> samples(static_cast<size_t>(side) * side);
  check(!std::ifstream(argv[1], std::ios::binary).read(samples.data(), samples.size()), "reading");
  auto *edges = on_device<Npp8u>(samples.size());
  check(cudaMemcpy(edges, samples.data(), samples.size(), cudaMemcpyHostToDevice), "cudaMemcpy");

  const NppPointPolar steps = {1, 1}; // NPP takes the angle's step in degrees
  const NppStreamContext context = default_context();
  int size = 0, found = 0;
  check(nppiFilterHoughLineGetBufferSize({side, side}, steps, MOST_LINES, &size), "GetBufferSize");
  auto *buffer = on_device<Npp8u>(size);
  auto *lines = on_device<NppPointPolar>(MOST_LINES);
  auto *count = on_device<int>(1);
  cudaEvent_t start, end;
  check(cudaEventCreate(&start) || cudaEventCreate(&end), "cudaEventCreate");
  std::vector<float> times(RUNS);
  for (float &time : times) {
    cudaEventRecord(start);
    check(nppiFilterHoughLine_8u32f_C1R_Ctx(edges, side, {side, side}, steps, min_votes, lines,
                                            MOST_LINES, count, buffer, context),
          "nppiFilterHoughLine");
    cudaEventRecord(end);
    check(cudaEventSynchronize(end) || cudaEventElapsedTime(&time, start, end), "timing");
  }
  check(cudaMemcpy(&found, count, sizeof found, cudaMemcpyDeviceToHost) || found == 0,
        "finding a line");
  std::sort(times.begin(), times.end());
  std::printf("%f\n", times[RUNS / 2]);
}
