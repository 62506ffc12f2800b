// The Hough family's kernels, as one module.
#include "cuda/lines/canny.cuh"
#include "cuda/lines/picking.cuh"
#include "cuda/lines/voting.cuh"
