if DRIVER
bin_PROGRAMS = tally
if GDAL
# A module, which automake can only make as a program.
moduledir = $(pkglibdir)
module_PROGRAMS = tally-gdal.so
endif
endif

tally_CPPFLAGS = $(AM_CPPFLAGS) $(DRIVER_CFLAGS) $(OPENEXR_CFLAGS)
tally_LDADD = libtally-draw.a $(BACKEND) $(DRIVER_LIBS) $(OPENEXR_LIBS) $(GLIB_LIBS)
tally_SOURCES = \
  driver/batch.c driver/batch.h driver/command.c driver/command.h driver/console.c \
  driver/console.h driver/devices.c driver/devices.h driver/flags.c driver/flags.h \
  driver/input.c driver/input.h driver/libraries.c driver/libraries.h driver/line-files.c \
  driver/line-files.h driver/main.c driver/names.c driver/names.h driver/output.c \
  driver/output.h driver/picture-sink.c driver/picture-sink.h driver/picture-source.c \
  driver/picture-source.h driver/pipeline.c driver/pipeline.h driver/reference.c \
  driver/reference.h driver/rotation.c driver/rotation.h driver/staged-file.c \
  driver/staged-file.h driver/task.c driver/task.h driver/tiff.c driver/tiff.h \
  driver/exr.c driver/exr.h driver/spill.c driver/spill.h driver/signals.c driver/signals.h \
  driver/typed-names.c driver/typed-names.h

tally_gdal_so_CPPFLAGS = $(AM_CPPFLAGS) $(GDAL_CFLAGS)
tally_gdal_so_LDFLAGS = -shared
tally_gdal_so_LDADD = libtally.a $(GDAL_LIBS) $(GLIB_LIBS)
tally_gdal_so_SOURCES = \
  driver/gdal/module.c driver/gdal/module.h driver/gdal/private.h driver/gdal/read.c \
  driver/gdal/location.c driver/gdal/write.c

EXTRA_DIST += packaging/tally.bash
if DRIVER
completiondir = $(datadir)/bash-completion/completions
completion_DATA = packaging/tally
man1_MANS = tally.1
endif
CLEANFILES += packaging/tally tally.1

packaging/tally: $(top_srcdir)/packaging/tally.bash
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp $< $@
tally.1: tally$(EXEEXT)
	$(AM_V_GEN)LC_ALL=C.UTF-8 LANGUAGE= XDG_CONFIG_HOME=/nonexistent ./tally --man-page > $@.new && mv $@.new $@
