libtally_a_SOURCES += \
  common/warp/landing.h common/warp/params.c common/warp/params.h common/warp/reference.c \
  common/warp/reference.h common/warp/warp.c

libtally_a_SOURCES += \
  cuda/warp/warping.cuh
