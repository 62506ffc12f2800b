libtally_a_SOURCES += \
  common/edges/cpu.c common/edges/cpu.h common/edges/edges-simd.h common/edges/edges.h \
  common/edges/found.c common/edges/found.h common/edges/levelled.c common/edges/levelled.h \
  common/edges/levelling.h common/edges/loops.h common/edges/plan.c common/edges/plan.h \
  common/edges/range.c common/edges/range.h common/edges/reference.c common/edges/reference.h \
  common/edges/sites.h
SIMD_FILES += common/edges/simd.c

libtally_a_SOURCES += \
  cuda/edges/arguments.h cuda/edges/canny.cuh cuda/edges/launch-levelling.c cuda/edges/launch.c \
  cuda/edges/launch.h cuda/edges/levelling.cuh cuda/edges/masks.cuh cuda/edges/smoothing.cuh
libtally_a_SOURCES += cuda/edges/launchers.c
KERNELS += cuda/edges/kernels.cu
cuda/edges/launch.$(OBJEXT): $(call fatbin,cuda/edges)
