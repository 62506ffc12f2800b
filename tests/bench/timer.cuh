// For the programs that are compiled on the GPU host alone.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(int status, const char *what) {
  if (status != 0) {
    std::fprintf(stderr, "%s failed with %d\n", what, status);
    std::exit(EXIT_FAILURE);
  }
}

template <typename T> T *on_device(size_t count) {
  T *memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "cudaMalloc");
  return memory;
}

template <typename Work> float median_milliseconds(Work work) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start) || cudaEventCreate(&end), "cudaEventCreate");
  std::vector<float> times(9);
  for (float &time : times) {
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    check(cudaEventSynchronize(end) || cudaEventElapsedTime(&time, start, end) ||
              cudaGetLastError(),
          "timing");
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}
