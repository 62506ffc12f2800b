#include "common/texture/labels.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/engine/transfer.h"
#include "common/texture/quantizer.h"

enum { FIRST_SLOTS = 256, GPU_GROWTH = 32, MOST_SLOTS = 1 << 21 };

typedef struct {
  TallyCensusPlan plan;
  TallyLabel *table; /* at most half full */
  uint32_t slots, count;
  gboolean overflowed; /* a GPU's table */
  TallyRect wrong;     /* the pixel in which a GPU found no whole number, or nothing */
} Census;

static void widen(TallyLabel *label, const TallyLabel *part) {
  label->pixels += part->pixels;
  label->right = MAX(label->right, part->right);
  label->bottom = MAX(label->bottom, part->bottom);
  label->flipped_left = MAX(label->flipped_left, part->flipped_left);
  label->flipped_top = MAX(label->flipped_top, part->flipped_top);
}

static TallyLabel *slot_for(TallyLabel *table, uint32_t slots, int64_t value) {
  uint32_t slot = tally_label_slot(value, slots);
  while (table[slot].value != 0 && table[slot].value != value)
    slot = (slot + 1) & (slots - 1);
  return &table[slot];
}

static gboolean grow(Census *census, GError **error) {
  const uint32_t slots = MAX(FIRST_SLOTS, 2 * census->slots);
  TallyLabel *table = tally_allocate_zeros(slots, sizeof *table, error);
  if (!table)
    return FALSE;
  for (uint32_t i = 0; i < census->slots; i++)
    if (census->table[i].value != 0)
      *slot_for(table, slots, census->table[i].value) = census->table[i];
  g_free(census->table);
  census->table = table;
  census->slots = slots;
  return TRUE;
}

static gboolean refuse_so_many(GError **error) {
  return tally_fail(error, TALLY_ERROR_LIMIT, _("labels: there are more than %d"),
                    TALLY_MAX_LABELS);
}

static TallyLabel *find_or_add(Census *census, int64_t value, GError **error) {
  if (2 * census->count >= census->slots && !grow(census, error))
    return NULL;
  TallyLabel *label = slot_for(census->table, census->slots, value);
  if (label->value == 0 && ++census->count > TALLY_MAX_LABELS) {
    refuse_so_many(error);
    return NULL;
  }
  label->value = value;
  return label;
}

static gboolean refuse_value(double value, int x, int y, GError **error) {
  if (isnan(value))
    return tally_fail(
        error, TALLY_ERROR_INPUT,
        _("labels: the image has colours. Labels are grey values or palette indices"));
  return tally_fail(error, TALLY_ERROR_INPUT,
                    _("labels: the value %s at %d,%d is not a whole number"),
                    tally_rounded_text(value, 7).text, x, y);
}

static gboolean count_labels(void *context, const TallyTile *tile, GError **error) {
  Census *census = context;
  const TallyChannel *channel = &census->plan.channel;
  const TallyPixels pixels = tally_tile_pixels(tile);
  TallyLabel *label = NULL;
  size_t index = 0;
  for (int y = pixels.rect.y; y < pixels.rect.y + pixels.rect.height; y++)
    for (int x = pixels.rect.x; x < pixels.rect.x + pixels.rect.width; x++, index++) {
      const double value = tally_label_at(&census->plan.rule, tile->inputs[2], index);
      if (value == 0)
        continue;
      if (!label || (double)label->value != value) {
        if (!tally_is_label(value))
          return refuse_value(value, x, y, error);
        if (!(label = find_or_add(census, (int64_t)value, error)))
          return FALSE;
      }
      uint64_t key;
      const bool valid = tally_pixel_key(channel, channel->type, &pixels, index, &key);
      widen(label, &(TallyLabel){0, valid, x, y, INT32_MAX - x, INT32_MAX - y});
    }
  return TRUE;
}

static gboolean merge_gpu_table(void *context, const TallyTile *tile, GError **error) {
  Census *census = context;
  const TallyCensusSummary *summary = tile->summary;
  const TallyLabel *parts = tile->result;
  if (summary->flipped_first_wrong && tally_rect_area(census->wrong) == 0)
    census->wrong = tally_block_of(tile->pixels, 1, 1, (int)~summary->flipped_first_wrong);
  census->overflowed |= summary->labels > census->plan.slots / 2;
  for (uint32_t i = 0; !census->overflowed && i < census->plan.slots; i++) {
    if (parts[i].value == 0)
      continue;
    TallyLabel *label = find_or_add(census, parts[i].value, error);
    if (!label)
      return FALSE;
    widen(label, &parts[i]);
  }
  return TRUE;
}

static gboolean refuse_pixel(TallyJob *job, TallySource *labels, const Census *census,
                             GError **error) {
  g_autofree void *pixel = tally_allocate(1, tally_pixel_size(&labels->info), error);
  return pixel && tally_job_read(job, labels, census->wrong, pixel, error) &&
         refuse_value(tally_label_at(&census->plan.rule, pixel, 0), census->wrong.x,
                      census->wrong.y, error);
}

/* A GPU's table cannot grow, so a survey that fills it starts again with a larger one. */
static gboolean survey_on_gpu(TallyJob *job, TallyStage stage, Census *census, GError **error) {
  stage.summary = sizeof(TallyCensusSummary);
  stage.collect = merge_gpu_table;
  for (uint32_t slots = FIRST_SLOTS;; slots = MIN(slots * GPU_GROWTH, MOST_SLOTS)) {
    g_free(census->table);
    *census = (Census){.plan = {census->plan.rule, census->plan.channel, slots}};
    stage.result.fixed = sizeof(TallyLabel) * slots;
    if (!tally_job_run_stage(job, &stage, error))
      return FALSE;
    if (!census->overflowed)
      return tally_rect_area(census->wrong) == 0 ||
             refuse_pixel(job, stage.inputs[2], census, error);
    if (slots == MOST_SLOTS)
      return refuse_so_many(error);
  }
}

static int compare_tops(const void *a, const void *b) {
  const TallyLabel *first = a, *second = b;
  return first->flipped_top != second->flipped_top ? second->flipped_top - first->flipped_top
                                                   : second->flipped_left - first->flipped_left;
}

TallyLabel *tally_labels_survey(TallyJob *job, const TallyChannel *channel, TallySource *mask,
                                TallySource *labels, int *count, GError **error) {
  Census census = {.plan = {tally_gap_rule(&labels->info), *channel, 0}};
  const TallyStage stage = {
      .name = "labels",
      .plan = &census.plan,
      .inputs = {job->source, mask, labels},
      .area = job->region,
      .step = 1,
      .collect = count_labels,
      .collector = &census,
  };
  const gboolean ok = labels->gpu_reader ? survey_on_gpu(job, stage, &census, error)
                                         : tally_job_run_stage(job, &stage, error);
  if (!ok || (census.slots == 0 && !grow(&census, error))) {
    g_free(census.table);
    return NULL;
  }
  *count = 0;
  for (uint32_t i = 0; i < census.slots; i++)
    if (census.table[i].value != 0)
      census.table[(*count)++] = census.table[i];
  qsort(census.table, *count, sizeof *census.table, compare_tops);
  return census.table;
}

TallyRect tally_labels_bounds(const TallyLabel *batch, int count) {
  TallyLabel all = {0};
  for (int i = 0; i < count; i++)
    widen(&all, &batch[i]);
  const int left = INT32_MAX - all.flipped_left, top = INT32_MAX - all.flipped_top;
  return (TallyRect){left, top, all.right - left + 1, all.bottom - top + 1};
}
