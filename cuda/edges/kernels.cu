// The kernels of edges, as one module.
#include "cuda/edges/canny.cuh"
#include "cuda/edges/levelling.cuh"
#include "cuda/edges/masks.cuh"
