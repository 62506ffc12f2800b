#include "common/engine/mask.h"

#include "common/base/memory.h"
#include "common/options/shared-params.h"

/* In blocks, which the compiler makes vectors of. */
static void keep_nonzero(uint8_t *restrict kept, const uint8_t *restrict bytes, size_t count) {
  enum { BLOCK = 16 };
  size_t at = 0;
  for (; at + BLOCK <= count; at += BLOCK)
    for (size_t i = 0; i < BLOCK; i++)
      kept[at + i] &= bytes[at + i] != 0;
  for (; at < count; at++)
    kept[at] &= bytes[at] != 0;
}

static gboolean apply_part(TallySource *part, TallyRect rect, uint8_t *kept, GError **error) {
  const size_t count = tally_rect_area(rect);
  const TallyGapRule rule = tally_gap_rule(&part->info);
  g_autofree uint8_t *pixels = tally_allocate(count, tally_pixel_size(&part->info), error);
  if (!pixels || !part->read(part, rect, pixels, error))
    return FALSE;
  if (tally_pixel_size(&part->info) == 1 && !part->info.has_nodata)
    keep_nonzero(kept, pixels, count);
  else
    for (size_t i = 0; i < count; i++)
      kept[i] &= tally_mask_keeps(&rule, pixels, i);
  return TRUE;
}

static gboolean read_mask(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const TallyMaskSource *mask = (TallyMaskSource *)source;
  const TallyRect inside = tally_rect_intersect(rect, mask->within);
  if (tally_rect_area(inside) < tally_rect_area(rect))
    memset(pixels, 0, tally_rect_area(rect));
  for (int y = inside.y; inside.width > 0 && y < inside.y + inside.height; y++)
    memset((uint8_t *)pixels + tally_rect_index(rect, inside.x, y), 1, inside.width);
  for (size_t i = 0; i < G_N_ELEMENTS(mask->parts); i++)
    if (mask->parts[i] && !apply_part(mask->parts[i], rect, pixels, error))
      return FALSE;
  return TRUE;
}

TallySource *tally_mask_source_new(const TallySource *image, TallySource *first,
                                   TallySource *second, TallyRect within) {
  const TallyMaskSource mask = {
      {.info = tally_picture_info(image->info.width, image->info.height, 1, TALLY_U8),
       .read = read_mask,
       .free = tally_source_free_plain,
       .gpu_reader = image->gpu_reader ? "mask" : NULL},
      {first, second},
      within};
  return g_memdup2(&mask, sizeof mask);
}

gboolean tally_job_open_mask(const TallyJob *job, TallySource **mask, GError **error) {
  TallySource *map = tally_job_map(job, &tally_param_mask);
  *mask = NULL;
  if (!tally_job_check_map_size(job, &tally_param_mask, error))
    return FALSE;
  if (map || job->selection)
    *mask = tally_mask_source_new(job->source, map, job->selection,
                                  tally_image_bounds(&job->source->info));
  return TRUE;
}

TallySource *tally_job_region_mask(const TallyJob *job, TallySource *mask) {
  const gboolean whole =
      tally_rect_area(job->region) == tally_rect_area(tally_image_bounds(&job->source->info));
  if (mask && mask->read == read_mask) {
    const TallyMaskSource *own = (TallyMaskSource *)mask;
    return tally_mask_source_new(job->source, own->parts[0], own->parts[1],
                                 tally_rect_intersect(own->within, job->region));
  }
  return whole && !mask ? NULL : tally_mask_source_new(job->source, mask, NULL, job->region);
}
