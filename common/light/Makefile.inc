libtally_a_SOURCES += \
  common/light/curves.c common/light/curves.h common/light/extremes.c common/light/extremes.h \
  common/light/maps.c common/light/maps.h common/light/params.c common/light/params.h \
  common/light/pictures.c common/light/pictures.h

libtally_a_SOURCES += \
  cuda/light/pixels.cuh
