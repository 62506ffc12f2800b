// Prints the milliseconds that NPP takes over a square 8-bit image that is already on the device.
#include "timer.cuh"

#include <fstream>
#include <npp.h>
#include <string>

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

// From an edge map to sorted peaks.
static float time_hough(const Npp8u *edges, int side, int min_votes) {
  constexpr int MOST_LINES = 100;
  const NppPointPolar steps = {1, 1}; // NPP takes the angle's step in degrees
  const NppStreamContext context = default_context();
  int size = 0, found = 0;
  check(nppiFilterHoughLineGetBufferSize({side, side}, steps, MOST_LINES, &size), "GetBufferSize");
  auto *buffer = on_device<Npp8u>(size);
  auto *lines = on_device<NppPointPolar>(MOST_LINES);
  auto *count = on_device<int>(1);
  const float time = median_milliseconds([&] {
    check(nppiFilterHoughLine_8u32f_C1R_Ctx(edges, side, {side, side}, steps, min_votes, lines,
                                            MOST_LINES, count, buffer, context),
          "nppiFilterHoughLine");
  });
  check(cudaMemcpy(&found, count, sizeof found, cudaMemcpyDeviceToHost) || found == 0,
        "finding a line");
  return time;
}

// Smoothing is 11×11, as Tally's default is.
static float time_canny(const Npp8u *pixels, int side, bool smooths) {
  const NppStreamContext context = default_context();
  std::vector<Npp8u> found(static_cast<size_t>(side) * side);
  int size = 0;
  check(nppiFilterCannyBorderGetBufferSize({side, side}, &size), "GetBufferSize");
  auto *buffer = on_device<Npp8u>(size), *smooth = on_device<Npp8u>(found.size()),
       *edges = on_device<Npp8u>(found.size());
  const float time = median_milliseconds([&] {
    if (smooths)
      check(nppiFilterGaussBorder_8u_C1R_Ctx(pixels, side, {side, side}, {0, 0}, smooth, side,
                                             {side, side}, NPP_MASK_SIZE_11_X_11,
                                             NPP_BORDER_REPLICATE, context),
            "nppiFilterGaussBorder");
    check(nppiFilterCannyBorder_8u_C1R_Ctx(smooths ? smooth : pixels, side, {side, side}, {0, 0},
                                           edges, side, {side, side}, NPP_FILTER_SOBEL,
                                           NPP_MASK_SIZE_3_X_3, 35, 70, nppiNormL2,
                                           NPP_BORDER_REPLICATE, buffer, context),
          "nppiFilterCannyBorder");
  });
  check(cudaMemcpy(found.data(), edges, found.size(), cudaMemcpyDeviceToHost) ||
            std::count(found.begin(), found.end(), 255) == 0,
        "finding an edge");
  return time;
}

int main(int argc, char **argv) {
  check(argc != 5, "usage: npp H180|Canny|Canny-unsmoothed SAMPLES SIDE MIN-VOTES;");
  const std::string workload = argv[1];
  const int side = std::atoi(argv[3]);
  std::vector<char> samples(static_cast<size_t>(side) * side);
  check(!std::ifstream(argv[2], std::ios::binary).read(samples.data(), samples.size()), "reading");
  auto *pixels = on_device<Npp8u>(samples.size());
  check(cudaMemcpy(pixels, samples.data(), samples.size(), cudaMemcpyHostToDevice), "cudaMemcpy");
  std::printf("%f\n", workload == "H180" ? time_hough(pixels, side, std::atoi(argv[4]))
                                         : time_canny(pixels, side, workload == "Canny"));
}
