#include "common/engine/mask.h"

#include "common/options/shared-params.h"

#include <math.h>

typedef struct {
  TallySource source;
  TallySource *parts[2];
} MaskSource;

gboolean tally_pixel_has_data(const TallyImageInfo *info, const void *pixels, size_t index) {
  const size_t first = index * info->bands;
  const double value = tally_load_sample(pixels, info->type, first);
  return !isnan(value) &&
         !(info->has_nodata &&
           tally_is_nodata(tally_nodata_around(info->nodata, info->type), value)) &&
         (info->alpha == TALLY_NO_BAND ||
          tally_load_sample(pixels, info->type, first + info->alpha) > 0);
}

static gboolean keeps(const TallyImageInfo *info, const void *pixels, size_t index) {
  for (int band = 0; band < info->bands; band++)
    if (band != info->alpha &&
        tally_load_sample(pixels, info->type, index * info->bands + band) != 0)
      return tally_pixel_has_data(info, pixels, index);
  return FALSE;
}

static gboolean apply_part(TallySource *part, TallyRect rect, uint8_t *kept, GError **error) {
  const size_t count = tally_rect_area(rect);
  g_autofree uint8_t *pixels = g_malloc_n(count, tally_pixel_size(&part->info));
  if (!part->read(part, rect, pixels, error))
    return FALSE;
  if (tally_pixel_size(&part->info) == 1 && !part->info.has_nodata)
    for (size_t i = 0; i < count; i++)
      kept[i] &= pixels[i] != 0;
  else
    for (size_t i = 0; i < count; i++)
      kept[i] &= keeps(&part->info, pixels, i);
  return TRUE;
}

static gboolean read_mask(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const MaskSource *mask = (MaskSource *)source;
  memset(pixels, 1, tally_rect_area(rect));
  for (size_t i = 0; i < G_N_ELEMENTS(mask->parts); i++)
    if (mask->parts[i] && !apply_part(mask->parts[i], rect, pixels, error))
      return FALSE;
  return TRUE;
}

gboolean tally_job_open_mask(const TallyJob *job, TallySource **mask, GError **error) {
  TallySource *map = tally_job_map(job, &tally_param_mask);
  *mask = NULL;
  if (!tally_job_check_map_size(job, &tally_param_mask, error))
    return FALSE;
  if (map || job->selection) {
    const TallyImageInfo info =
        tally_picture_info(job->source->info.width, job->source->info.height, 1, TALLY_U8);
    const MaskSource both = {{info, read_mask, tally_source_free_plain, NULL},
                             {map, job->selection}};
    *mask = g_memdup2(&both, sizeof both);
  }
  return TRUE;
}
