libtally_a_SOURCES += \
  common/lens/hidden.h common/lens/lens-blur.c common/lens/params.c common/lens/params.h
