// The Hough family's kernels, as one module.
#include "cuda/lines/picking.cuh"
#include "cuda/lines/voting.cuh"
