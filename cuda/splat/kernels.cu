// The splat family's kernels, as one module.
#include "cuda/splat/gather.cuh"
#include "cuda/splat/stamping.cuh"
#include "cuda/splat/warping.cuh"
