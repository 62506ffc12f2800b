/* How much of each patch a mask marks. Shared by the CPU and the GPU. */
#pragma once

#include "common/select/summing.h"

typedef struct {
  int patch_size;
  TallyMapScale scale;
} TallyMarking;

/* A tile. */
typedef struct {
  TallyMarking plan;
  TallyRect patches, pixels;
  const float *mask;
  int32_t *result;
} TallyMarkingWork;

/* The pixels that are nearer to white than to black. */
TALLY_INLINE void tally_count_marked(const TallyMarkingWork *work, int column, int row) {
  const TallyRect patch = tally_patch_within(work->pixels, work->plan.patch_size, column, row);
  const float half = work->plan.scale.zero + 0.5F / work->plan.scale.scale;
  int32_t count = 0;
  for (int y = patch.y; y < patch.y + patch.height; y++) {
    const float *values = work->mask + tally_rect_index(work->pixels, patch.x, y);
    for (int x = 0; x < patch.width; x++)
      count += values[x] >= half;
  }
  work->result[tally_rect_index(work->patches, column, row)] = count;
}
