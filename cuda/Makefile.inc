noinst_LIBRARIES += libtally-cuda.a
libtally_cuda_a_SOURCES = \
  cuda/backend.c cuda/backend.h cuda/device.c cuda/device.h cuda/driver.c cuda/driver.h \
  cuda/embed.h cuda/executor.c cuda/executor.h cuda/kernel.cuh cuda/launchers.c cuda/launchers.h \
  cuda/queue.h cuda/lines/arguments.h cuda/lines/canny.cuh cuda/lines/launch.c \
  cuda/lines/launch.h cuda/lines/picking.cuh cuda/lines/smoothing.cuh cuda/lines/voting.cuh \
  cuda/patterns/bit-mask.cuh cuda/patterns/histogram.cuh cuda/patterns/row-counts.cuh \
  cuda/patterns/scatter.cuh cuda/patterns/sums.cuh cuda/splat/arguments.h \
  cuda/splat/emitting.cuh cuda/splat/exposing.cuh cuda/splat/gather.cuh cuda/splat/launch.c \
  cuda/splat/pixels.cuh cuda/splat/stamping.cuh cuda/splat/warping.cuh cuda/texture/arguments.h \
  cuda/texture/describe.cuh cuda/texture/launch-pairs.c cuda/texture/launch-windows.c \
  cuda/texture/launch.c cuda/texture/launch.h cuda/texture/pairs.cuh cuda/texture/quantize.cuh \
  cuda/texture/window-histograms.cuh cuda/texture/window-sums.cuh

EXTRA_DIST += cuda/lines/kernels.cu cuda/splat/kernels.cu cuda/texture/kernels.cu

if CUDA
AM_CPPFLAGS += -DTALLY_HAVE_NVCC
cuda/texture/launch.$(OBJEXT): cuda/texture/kernels.fatbin
cuda/lines/launch.$(OBJEXT): cuda/lines/kernels.fatbin
cuda/splat/launch.$(OBJEXT): cuda/splat/kernels.fatbin
endif

FATBINS = cuda/splat/kernels.fatbin cuda/lines/kernels.fatbin cuda/texture/kernels.fatbin
CLEANFILES += $(FATBINS) $(FATBINS:=.d)

NVCC_QUIET = $(NVCC_QUIET_@AM_V@)
NVCC_QUIET_ = $(NVCC_QUIET_@AM_DEFAULT_V@)
NVCC_QUIET_0 = @echo "  NVCC    " $@;

SUFFIXES = .cu .fatbin
.cu.fatbin:
	@$(MKDIR_P) $(@D)
	$(NVCC_QUIET)"$(NVCC)" -std=c++17 --fmad=false -I$(top_srcdir) $(NVCC_ARCHS) $(NVCCFLAGS) \
	  $(WERROR:-Werror=-Werror all-warnings) -Wno-deprecated-gpu-targets --threads 0 \
	  -Xfatbin -compress-all -MMD -MP -MF $@.d -MT $@ -fatbin $< -o $@

-include $(FATBINS:=.d)
