// The splat family's kernels, as one module.
#include "cuda/splat/emitting.cuh"
#include "cuda/splat/exposing.cuh"
#include "cuda/splat/gather.cuh"
#include "cuda/splat/stamping.cuh"
#include "cuda/splat/warping.cuh"
