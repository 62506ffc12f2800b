// Every kernel of the product and of the tests, compiled for the host.
#include "tests/emulator/intrinsics.h"

#include "cuda/lines/kernels.cu"
#include "cuda/splat/kernels.cu"
#include "cuda/texture/kernels.cu"
#include "tests/bench/kernels.cu"
#include "tests/patterns/kernels.cu"
