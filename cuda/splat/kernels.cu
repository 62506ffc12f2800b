// The splat family's kernels, as one module.
#include "cuda/splat/gather.cuh"
#include "cuda/stamps/emitting.cuh"
#include "cuda/stamps/exposing.cuh"
#include "cuda/stamps/stamping.cuh"
#include "cuda/warp/warping.cuh"
