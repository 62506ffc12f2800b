libtally_a_SOURCES += \
  common/stamps/apertures.c common/stamps/apertures.h common/stamps/params.c \
  common/stamps/params.h common/stamps/quads.h common/stamps/scatter-cpu.c \
  common/stamps/scatter-cpu.h common/stamps/scatter-reference.c common/stamps/scatter-simd.h \
  common/stamps/scatter-stage.c common/stamps/scatter-stage.h common/stamps/sources-simd.h \
  common/stamps/stamps.h common/stamps/table.c common/stamps/table.h

libtally_a_SOURCES += \
  cuda/stamps/emitting.cuh cuda/stamps/exposing.cuh cuda/stamps/stamping.cuh
