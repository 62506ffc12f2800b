#include "common/texture/labels.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/engine/mask.h"
#include "common/texture/pairs.h"
#include "common/texture/quantizer.h"

/* 0 where there is no label. Grey saved as RGB is read as grey; other colours are NaN. */
static double label_at(const TallyImageInfo *info, const void *pixels, size_t index) {
  const size_t first = index * info->bands;
  const double value = tally_load_sample(pixels, info->type, first);
  const TallyGapRule rule = tally_gap_rule(info);
  if (!tally_pixel_has_data(&rule, pixels, index))
    return 0;
  for (int band = 1; band < info->bands; band++)
    if (band != info->alpha && tally_load_sample(pixels, info->type, first + band) != value)
      return NAN;
  return value;
}

typedef struct {
  const TallyImageInfo *info;
  const TallyChannel *channel;
  GHashTable *by_value; /* of TallyLabel, which begins with its key */
} Census;

static TallyLabel *find_or_add(const Census *census, double value, int x, int y, GError **error) {
  if (isnan(value)) {
    tally_set_error(error, TALLY_ERROR_INPUT,
                    _("labels: the image has colours. Labels are grey values or palette indices"));
    return NULL;
  }
  if (value != floor(value) || fabs(value) > 0x1p53) {
    tally_set_error(error, TALLY_ERROR_INPUT,
                    _("labels: the value %s at %d,%d is not a whole number"),
                    tally_rounded_text(value, 7).text, x, y);
    return NULL;
  }
  const TallyLabel first = {(gint64)value, 0, x, y, x, y};
  TallyLabel *label = g_hash_table_lookup(census->by_value, &first);
  if (label)
    return label;
  if (g_hash_table_size(census->by_value) == TALLY_MAX_LABELS) {
    tally_set_error(error, TALLY_ERROR_LIMIT, _("labels: there are more than %d"),
                    TALLY_MAX_LABELS);
    return NULL;
  }
  label = g_memdup2(&first, sizeof first);
  g_hash_table_add(census->by_value, label);
  return label;
}

static gboolean count_labels(void *context, const TallyTile *tile, GError **error) {
  const Census *census = context;
  const TallyPixels pixels = tally_tile_pixels(tile);
  TallyLabel *label = NULL;
  size_t index = 0;
  for (int y = pixels.rect.y; y < pixels.rect.y + pixels.rect.height; y++)
    for (int x = pixels.rect.x; x < pixels.rect.x + pixels.rect.width; x++, index++) {
      const double value = label_at(census->info, tile->inputs[2], index);
      if (value == 0)
        continue;
      if (!label || (double)label->value != value)
        label = find_or_add(census, value, x, y, error);
      if (!label)
        return FALSE;
      uint64_t key;
      label->pixels +=
          tally_pixel_key(census->channel, census->channel->type, &pixels, index, &key);
      label->left = MIN(label->left, x);
      label->right = MAX(label->right, x);
      label->top = MIN(label->top, y);
      label->bottom = MAX(label->bottom, y);
    }
  return TRUE;
}

static int compare_tops(const void *a, const void *b) {
  const TallyLabel *first = a, *second = b;
  return first->top != second->top ? first->top - second->top : first->left - second->left;
}

GArray *tally_labels_survey(TallyJob *job, const TallyTextureSetup *setup, TallySource *labels,
                            GError **error) {
  g_autoptr(GHashTable) by_value = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  Census census = {&labels->info, &setup->channels[0].quantizer.channel, by_value};
  const TallyStage stage = {
      .name = "labels",
      .inputs = {job->source, setup->mask, labels},
      .area = tally_image_bounds(&labels->info),
      .step = 1,
      .collect = count_labels,
      .collector = &census,
  };
  if (!tally_job_run_stage(job, &stage, error))
    return NULL;
  GArray *found = g_array_new(FALSE, FALSE, sizeof(TallyLabel));
  GHashTableIter each;
  g_hash_table_iter_init(&each, by_value);
  for (void *label; g_hash_table_iter_next(&each, &label, NULL);)
    g_array_append_vals(found, label, 1);
  g_array_sort(found, compare_tops);
  return found;
}

typedef struct {
  TallySource source;
  TallySource *labels;
  const TallyLabel *batch;
  GHashTable *by_value;
} RegionSource;

static gboolean read_regions(TallySource *source, TallyRect rect, void *pixels, GError **error) {
  const RegionSource *regions = (RegionSource *)source;
  const TallyImageInfo *info = &regions->labels->info;
  g_autofree void *labels = g_malloc_n(tally_rect_area(rect), tally_pixel_size(info));
  if (!regions->labels->read(regions->labels, rect, labels, error))
    return FALSE;
  gint64 previous = 0;
  uint16_t region = TALLY_NO_REGION;
  for (size_t i = 0; i < tally_rect_area(rect); i++) {
    const gint64 value = (gint64)label_at(info, labels, i);
    if (value != previous) {
      const TallyLabel *label = g_hash_table_lookup(regions->by_value, &value);
      region = label ? (uint16_t)(label - regions->batch) : TALLY_NO_REGION;
      previous = value;
    }
    ((uint16_t *)pixels)[i] = region;
  }
  return TRUE;
}

static void free_regions(TallySource *source) {
  g_hash_table_unref(((RegionSource *)source)->by_value);
  g_free(source);
}

TallySource *tally_regions_source_new(TallySource *labels, const TallyLabel *batch, int count) {
  RegionSource *regions = g_new(RegionSource, 1);
  *regions =
      (RegionSource){{tally_picture_info(labels->info.width, labels->info.height, 1, TALLY_U16),
                      read_regions, free_regions, NULL, NULL},
                     labels,
                     batch,
                     g_hash_table_new(g_int64_hash, g_int64_equal)};
  for (int i = 0; i < count; i++)
    g_hash_table_add(regions->by_value, (void *)&batch[i]);
  return &regions->source;
}

TallyRect tally_labels_bounds(const TallyLabel *batch, int count) {
  TallyLabel all = batch[0];
  for (int i = 1; i < count; i++) {
    all.left = MIN(all.left, batch[i].left);
    all.top = MIN(all.top, batch[i].top);
    all.right = MAX(all.right, batch[i].right);
    all.bottom = MAX(all.bottom, batch[i].bottom);
  }
  return (TallyRect){all.left, all.top, all.right - all.left + 1, all.bottom - all.top + 1};
}
