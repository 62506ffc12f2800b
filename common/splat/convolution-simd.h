/* The splat's steps around convolving on the CPU, compiled by simd.c for each instruction set. */
#pragma once

#include "common/splat/rows-simd.h"

static void emit_convolved_row(const void *context, TallyRect row, float *channels) {
  const TallySplatWork *work = context;
  emit_row(&work->plan->splat, &work->frame, row, channels);
}

static void develop_convolved_row(const void *context, TallyRect row, float *channels) {
  const TallySplatWork *work = context;
  develop_row(&work->plan->splat, &work->frame, row, channels);
}
