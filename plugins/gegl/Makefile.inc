# The plug-ins link this too, with $(PHONE_LIBS), which has libpng.
EXTRA_LIBRARIES += libtally-stored-map.a
libtally_stored_map_a_CPPFLAGS = $(AM_CPPFLAGS) $(PHONE_CFLAGS)
libtally_stored_map_a_SOURCES = \
  plugins/gegl/arrays.h plugins/gegl/stored-map.c plugins/gegl/stored-map.h
