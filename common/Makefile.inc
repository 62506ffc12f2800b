noinst_LIBRARIES += libtally.a
libtally_a_SOURCES = common/filters.c common/filters.h
libtally_a_SOURCES += \
  common/base/arena.h common/base/copy.c common/base/copy.h common/base/error.c \
  common/base/error.h common/base/i18n.h common/base/installed.c common/base/installed.h \
  common/base/pages.c common/base/pages.h common/base/parallel.c common/base/parallel.h \
  common/base/portable.h common/base/quads.h common/base/real.h common/base/text.c \
  common/base/text.h
libtally_a_SOURCES += \
  common/edges/edges.h common/edges/levelled.c common/edges/levelled.h common/edges/range.c \
  common/edges/range.h
libtally_a_SOURCES += \
  common/engine/cpu.c common/engine/cpu.h common/engine/engine.c common/engine/engine.h \
  common/engine/executor.c common/engine/executor.h common/engine/job.c common/engine/job.h \
  common/engine/mask.c common/engine/mask.h common/engine/run-stage.c common/engine/stage.c \
  common/engine/stage.h common/engine/tiling.c common/engine/tiling.h
libtally_a_SOURCES += \
  common/image/image.c common/image/image.h common/image/light.h common/image/memory-image.c \
  common/image/memory-image.h common/image/nodata.c common/image/nodata.h common/image/srgb.h \
  common/image/tone.c common/image/tone.h
libtally_a_SOURCES += \
  common/lens/lens-blur.c
libtally_a_SOURCES += \
  common/lines/cpu.c common/lines/cpu.h common/lines/found.c common/lines/found.h \
  common/lines/hough-simd.h common/lines/hough.h common/lines/lines.c common/lines/params.c \
  common/lines/params.h common/lines/picking.c common/lines/picking.h common/lines/plan.c \
  common/lines/plan.h common/lines/reference.c common/lines/straighten.c common/lines/straighten.h \
  common/lines/tilt.c common/lines/tilt.h
libtally_a_SOURCES += \
  common/options/filter.h common/options/options.c common/options/options.h common/options/param.c \
  common/options/param.h common/options/presets.c common/options/presets.h \
  common/options/shared-params.c common/options/shared-params.h common/options/stock-presets.h
libtally_a_SOURCES += \
  common/report/json.c common/report/json.h common/report/record.c common/report/record.h \
  common/report/report.c common/report/report.h
libtally_a_SOURCES += \
  common/splat/apertures.c common/splat/apertures.h common/splat/curves.c common/splat/curves.h \
  common/splat/extremes.c common/splat/extremes.h common/splat/gather-cpu.c \
  common/splat/gather-cpu.h common/splat/gather-simd.h common/splat/hidden.h \
  common/splat/kernels.c common/splat/kernels.h common/splat/maps.c common/splat/maps.h \
  common/splat/params.c common/splat/params.h common/splat/pictures.c common/splat/pictures.h \
  common/splat/quads.h common/splat/scatter-cpu.c common/splat/scatter-cpu.h \
  common/splat/scatter-reference.c common/splat/scatter-simd.h common/splat/scatter-stage.c \
  common/splat/scatter-stage.h common/splat/scatter.h common/splat/sources-simd.h \
  common/splat/splat.c common/splat/stamps.c common/splat/stamps.h
libtally_a_SOURCES += \
  common/texture/cooccurrence.c common/texture/formulas.h common/texture/labels.c \
  common/texture/labels.h common/texture/levels.h common/texture/matching-simd.h \
  common/texture/matrix.c common/texture/matrix.h common/texture/mcc.c common/texture/pairs.c \
  common/texture/pairs.h common/texture/params.c common/texture/params.h \
  common/texture/quantizer.c common/texture/quantizer.h common/texture/setup.c \
  common/texture/setup.h common/texture/survey.c common/texture/survey.h common/texture/texture.c \
  common/texture/window-plan.c common/texture/window-plan.h common/texture/windows-cpu.c \
  common/texture/windows-cpu.h common/texture/windows-reference.c common/texture/windows-simd.h \
  common/texture/windows.h
libtally_a_SOURCES += \
  common/warp/warp-reference.c common/warp/warp-reference.h common/warp/warp.c common/warp/warp.h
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
