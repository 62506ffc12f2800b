libtally_a_SOURCES += \
  common/resample/cpu.c common/resample/cpu.h common/resample/footprint.h \
  common/resample/loops.h common/resample/mixing.h common/resample/plan.c common/resample/plan.h \
  common/resample/resample.c common/resample/resample.h common/resample/rows-simd.h \
  common/resample/stretched-simd.h common/resample/taps-simd.h
SIMD_FILES += common/resample/simd.c

libtally_a_SOURCES += cuda/resample/arguments.h cuda/resample/launch.c
KERNELS += cuda/resample/kernels.cu
cuda/resample/launch.$(OBJEXT): $(call fatbin,cuda/resample)

check_PROGRAMS += tests/filters/resample
SUBJECT_TESTS += tests/filters/resample tests/filters/resample.emulated
tests/filters/resample.emulated: tests/emulator/libcuda.so.1
	@touch $@
CLEANFILES += tests/filters/resample.emulated
