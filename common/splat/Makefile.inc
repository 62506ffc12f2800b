libtally_a_SOURCES += \
  common/lens/lens-blur.c common/splat/apertures.c common/splat/apertures.h common/splat/curves.c \
  common/splat/curves.h common/splat/extremes.c common/splat/extremes.h common/splat/gather-cpu.c \
  common/splat/gather-cpu.h common/splat/gather-simd.h common/splat/hidden.h \
  common/splat/kernels.c common/splat/kernels.h common/splat/maps.c common/splat/maps.h \
  common/splat/params.c common/splat/params.h common/splat/pictures.c common/splat/pictures.h \
  common/splat/quads.h common/splat/scatter-cpu.c common/splat/scatter-cpu.h \
  common/splat/scatter-reference.c common/splat/scatter-simd.h common/splat/scatter-stage.c \
  common/splat/scatter-stage.h common/splat/scatter.h common/splat/sources-simd.h \
  common/splat/splat.c common/splat/stamps.c common/splat/stamps.h common/warp/warp-reference.c \
  common/warp/warp-reference.h common/warp/warp.c common/warp/warp.h
SIMD_FILES += common/splat/simd.c

libtally_a_SOURCES += \
  cuda/splat/arguments.h cuda/splat/emitting.cuh cuda/splat/exposing.cuh cuda/splat/gather.cuh \
  cuda/splat/launch.c cuda/splat/pixels.cuh cuda/splat/stamping.cuh cuda/splat/warping.cuh
KERNELS += cuda/splat/kernels.cu
cuda/splat/launch.$(OBJEXT): $(call fatbin,cuda/splat)
