#include "common/light/small-lights.h"

#include "common/engine/cpu.h"
#include "common/light/loops.h"

/* Lower than the threshold, or the noise of a sky that just reaches it would pass for lights. */
#define BRIGHT_SHARE_OF_THRESHOLD 0.8

TallyLightSize tally_light_size(double width, double threshold) {
  return (TallyLightSize){.reach = width > 0 ? (int)ceil(1.5 * fmax(1, width)) : 0,
                          .level = (float)(BRIGHT_SHARE_OF_THRESHOLD * threshold),
                          .area = (float)fmax(1, width * width)};
}

size_t tally_light_count_bytes(TallyLightSize size) {
  return size.reach > 0 ? sizeof(uint16_t) + sizeof(uint8_t) : 0;
}

uint8_t *tally_light_shares_reference(TallyLightCount work) {
  if (work.size.reach == 0)
    return NULL;
  const TallyRect rect = work.rect;
  uint8_t *shares = g_new0(uint8_t, tally_rect_area(rect));
  g_autofree bool *bright = g_new0(bool, tally_rect_area(rect));
  for (size_t i = 0; i < tally_rect_area(rect); i++)
    bright[i] = tally_is_bright(&work, i);
  for (int i = 0; i < (int)tally_rect_area(rect); i++) {
    const TallyRect own = tally_block_of(rect, 1, 1, i),
                    window = tally_rect_intersect(tally_rect_grown(own, work.size.reach), rect);
    int count = 0;
    for (int y = window.y; y < window.y + window.height; y++)
      for (int x = window.x; x < window.x + window.width; x++)
        count += bright[tally_rect_index(rect, x, y)];
    shares[i] = tally_share_for_count(work.size, count);
  }
  return shares;
}

const uint8_t *tally_find_light_shares(TallyLightCount work, void *scratch, TallyTeam *team) {
  if (work.size.reach == 0)
    return NULL;
  const TallyLightLoops *loops = TALLY_LOOPS(tally_light_baseline, tally_light_avx2);
  work.counts = scratch;
  work.shares = (uint8_t *)(work.counts + tally_rect_area(work.rect));
  if (tally_parallel_for(team, work.rect.height, loops->mark_bright_row, &work) &&
      tally_parallel_for(team, tally_divide_up(work.rect.width, TALLY_COUNTED_COLUMNS),
                         loops->count_down_strip, &work))
    tally_parallel_for(team, work.rect.height, loops->count_along_row, &work);
  return work.shares;
}
