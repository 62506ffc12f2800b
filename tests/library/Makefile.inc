check_LIBRARIES += libtest-scenes.a
libtest_scenes_a_SOURCES = tests/library/scene.c tests/library/scene.h $(GOLDEN_FILES)

LIBRARY_TESTS = tests/library/arrays tests/library/guest tests/library/memory tests/library/plans \
  tests/library/system
check_PROGRAMS += $(LIBRARY_TESTS)
tests_library_arrays_SOURCES = tests/library/arrays.c tests/library/glib-locks.c
tests_library_guest_SOURCES = tests/library/guest.c tests/library/glib-locks.c
tests_library_plans_SOURCES = tests/library/plans.c tests/library/glib-locks.c
tests_library_arrays_LDADD = libtest-scenes.a $(LDADD)
tests_library_guest_LDADD = libtest-scenes.a $(LDADD)
tests_library_memory_LDADD = libtest-scenes.a $(LDADD)
tests_library_plans_LDADD = libtest-scenes.a $(LDADD)
tests_library_system_LDADD = libtest-scenes.a $(LDADD)
EXTRA_DIST += tests/library/client.c tests/library/races.supp

EMULATED_LIBRARY_TESTS = \
  tests/library/arrays.emulated tests/library/guest.emulated tests/library/plans.emulated
$(EMULATED_LIBRARY_TESTS): tests/emulator/libcuda.so.1
	@touch $@
CLEANFILES += $(EMULATED_LIBRARY_TESTS)
TESTS += $(LIBRARY_TESTS) $(EMULATED_LIBRARY_TESTS)
