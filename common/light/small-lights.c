#include "common/light/small-lights.h"

/* Lower than the threshold, or the noise of a sky that just reaches it would pass for lights. */
#define BRIGHT_SHARE_OF_THRESHOLD 0.8

enum { STRIP_COLUMNS = 256 };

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

static void mark_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLightCount work = *(const TallyLightCount *)context;
  const size_t width = work.rect.width;
  for (size_t at = row * width; at < (row + 1) * width; at++)
    work.shares[at] = tally_is_bright(&work, at);
}

static void count_down_strip(void *context, int strip, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLightCount work = *(const TallyLightCount *)context;
  const int left = strip * STRIP_COLUMNS, width = MIN(STRIP_COLUMNS, work.rect.width - left),
            height = work.rect.height, reach = work.size.reach;
  const size_t pitch = work.rect.width;
  const uint8_t *bright = work.shares + left;
  uint16_t counts[STRIP_COLUMNS] = {0};
  for (int y = -reach; y < height; y++) {
    if (y + reach < height)
      for (int x = 0; x < width; x++)
        counts[x] += bright[(y + reach) * pitch + x];
    if (y >= 0)
      memcpy(work.columns + y * pitch + left, counts, width * sizeof *counts);
    if (y >= reach)
      for (int x = 0; x < width; x++)
        counts[x] -= bright[(y - reach) * pitch + x];
  }
}

static void count_along_row(void *context, int row, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyLightCount work = *(const TallyLightCount *)context;
  const int width = work.rect.width, reach = work.size.reach;
  const uint16_t *columns = work.columns + (size_t)row * width;
  uint8_t *shares = work.shares + (size_t)row * width;
  for (int x = -reach, count = 0; x < width; x++) {
    if (x + reach < width)
      count += columns[x + reach];
    if (x >= 0)
      shares[x] = tally_share_for_count(work.size, count);
    if (x >= reach)
      count -= columns[x - reach];
  }
}

const uint8_t *tally_find_light_shares(TallyLightCount work, void *scratch, TallyTeam *team) {
  if (work.size.reach == 0)
    return NULL;
  work.columns = scratch;
  work.shares = (uint8_t *)(work.columns + tally_rect_area(work.rect));
  if (tally_parallel_for(team, work.rect.height, mark_row, &work) &&
      tally_parallel_for(team, tally_divide_up(work.rect.width, STRIP_COLUMNS), count_down_strip,
                         &work))
    tally_parallel_for(team, work.rect.height, count_along_row, &work);
  return work.shares;
}
