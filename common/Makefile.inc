noinst_LIBRARIES += libtally.a
libtally_a_SOURCES = \
  common/arena.h common/copy.c common/copy.h common/cpu.c common/cpu.h common/engine.c \
  common/engine.h common/error.c common/error.h common/executor.c common/executor.h \
  common/filter.c common/filter.h common/i18n.h common/image.c common/image.h common/installed.c \
  common/installed.h common/job.c common/job.h common/json.c common/json.h common/mask.c \
  common/mask.h common/memory-image.c common/memory-image.h common/options.c common/options.h \
  common/pages.c common/pages.h common/parallel.c common/parallel.h common/param.c \
  common/param.h common/portable.h common/presets.c common/presets.h common/quads.h \
  common/real.h common/record.c common/record.h common/report.c common/report.h \
  common/run-stage.c common/shared-params.c common/shared-params.h common/srgb.h common/stage.c \
  common/stage.h common/stock-presets.h common/text.c common/text.h common/tiling.c \
  common/tiling.h common/tone.c common/tone.h common/nodata.c common/nodata.h \
  common/lines/cpu.c common/lines/cpu.h common/lines/edges.h \
  common/lines/found.c common/lines/found.h common/lines/hough-simd.h common/lines/hough.h \
  common/lines/levelled.c common/lines/levelled.h common/lines/range.c common/lines/range.h \
  common/lines/lines.c common/lines/params.c common/lines/params.h common/lines/picking.c \
  common/lines/picking.h common/lines/plan.c common/lines/plan.h common/lines/reference.c \
  common/lines/straighten.c common/lines/straighten.h common/lines/tilt.c common/lines/tilt.h \
  common/splat/apertures.c common/splat/apertures.h common/splat/extremes.c \
  common/splat/curves.c common/splat/curves.h \
  common/splat/extremes.h common/splat/gather-cpu.c common/splat/gather-cpu.h \
  common/splat/gather-simd.h common/splat/hidden.h common/splat/kernels.c common/splat/kernels.h \
  common/splat/lens-blur.c common/splat/light.h common/splat/maps.c common/splat/maps.h \
  common/splat/params.c common/splat/params.h common/splat/pictures.c common/splat/pictures.h \
  common/splat/quads.h common/splat/scatter-cpu.c common/splat/scatter-cpu.h \
  common/splat/scatter-reference.c common/splat/scatter-simd.h common/splat/scatter-stage.c \
  common/splat/scatter-stage.h common/splat/scatter.h common/splat/sources-simd.h \
  common/splat/splat.c common/splat/stamps.c common/splat/stamps.h common/splat/warp.c \
  common/splat/warp-reference.c common/splat/warp-reference.h \
  common/splat/warp.h common/texture/cooccurrence.c common/texture/formulas.h \
  common/texture/labels.c common/texture/labels.h common/texture/levels.h \
  common/texture/matching-simd.h common/texture/matrix.c common/texture/matrix.h \
  common/texture/mcc.c common/texture/pairs.c common/texture/pairs.h common/texture/params.c \
  common/texture/params.h common/texture/quantizer.c common/texture/quantizer.h \
  common/texture/setup.c common/texture/setup.h common/texture/survey.c common/texture/survey.h \
  common/texture/texture.c common/texture/window-plan.c common/texture/window-plan.h \
  common/texture/windows-cpu.c common/texture/windows-cpu.h common/texture/windows-reference.c \
  common/texture/windows-simd.h common/texture/windows.h
libtally_a_LIBADD = $(libsimd_baseline_a_OBJECTS)

# The inner loops, once for each instruction set.
EXTRA_LIBRARIES = libsimd-baseline.a libsimd-avx2.a
libsimd_baseline_a_SOURCES = common/simd.c
libsimd_baseline_a_CFLAGS = $(AM_CFLAGS) -ftree-vectorize -fno-trapping-math
libsimd_avx2_a_SOURCES = common/simd.c
libsimd_avx2_a_CFLAGS = $(libsimd_baseline_a_CFLAGS) -DTALLY_FOR_AVX2 -mavx2 -mbmi2
if X86_64
libtally_a_LIBADD += $(libsimd_avx2_a_OBJECTS)
endif
