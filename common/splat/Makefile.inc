libtally_a_SOURCES += \
  common/splat/gather-cpu.c common/splat/gather-cpu.h common/splat/gather-simd.h \
  common/splat/kernels.c common/splat/kernels.h common/splat/params.c common/splat/params.h \
  common/splat/splat.c
SIMD_FILES += common/splat/simd.c

libtally_a_SOURCES += \
  cuda/splat/arguments.h cuda/splat/gather.cuh cuda/splat/launch.c
KERNELS += cuda/splat/kernels.cu
cuda/splat/launch.$(OBJEXT): $(call fatbin,cuda/splat)

include common/light/Makefile.inc
include common/stamps/Makefile.inc
include common/lens/Makefile.inc
include common/warp/Makefile.inc
