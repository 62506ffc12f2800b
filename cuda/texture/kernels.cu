// The co-occurrence family's kernels, as one module.
#include "cuda/texture/describe.cuh"
#include "cuda/texture/packed-histograms.cuh"
#include "cuda/texture/pairs.cuh"
#include "cuda/texture/quantize.cuh"
#include "cuda/texture/surveys.cuh"
#include "cuda/texture/usual-windows.cuh"
#include "cuda/texture/window-histograms.cuh"
#include "cuda/texture/window-sums.cuh"
