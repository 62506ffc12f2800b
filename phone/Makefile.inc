if PHONE
noinst_LIBRARIES += libtally-phone.a
endif
libtally_phone_a_CPPFLAGS = $(AM_CPPFLAGS) $(PHONE_CFLAGS)
libtally_phone_a_SOURCES = \
  phone/apple.c phone/apple.h phone/contents.h phone/decoders.c phone/decoders.h \
  phone/directory.c phone/directory.h phone/extended-xmp.c phone/extended-xmp.h \
  phone/gdepth.c phone/gdepth.h phone/grey.c phone/grey.h phone/heif.c phone/heif.h \
  phone/jpeg-walk.c phone/jpeg-walk.h phone/mpf.c phone/mpf.h phone/photo.c phone/photo.h \
  phone/xmp.c phone/xmp.h
