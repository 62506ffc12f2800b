#include "common/texture/specimen.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/engine/mask.h"
#include "common/texture/params.h"

/* Of all slices together, so that a row's number and a tile's halo add up within an int. */
enum { MOST_ROWS = 1 << 28 };

static gboolean check_map(const TallyJob *job, const TallyParam *param, GError **error) {
  const TallySource *map = tally_job_map(job, param);
  const int wanted = tally_slice_count(job->source), given = map ? tally_slice_count(map) : wanted;
  const gboolean serves_all = given == 1 && tally_stack_kind(job->options) == TALLY_STACK_PAGES;
  return tally_job_check_map_size(job, param, error) &&
         (given == wanted || serves_all ||
          tally_fail(error, TALLY_ERROR_INPUT,
                     _("%s: its number of slices is %d, and the image's is %d"), param->name, given,
                     wanted));
}

gboolean tally_check_specimen(const TallyJob *job, GError **error) {
  if ((int64_t)tally_slice_count(job->source) * job->source->info.height > MOST_ROWS)
    return tally_fail(error, TALLY_ERROR_LIMIT, _("The slices have more than %d rows in all"),
                      MOST_ROWS);
  return check_map(job, &tally_param_labels, error) && check_map(job, &tally_param_mask, error);
}

void tally_specimen_init(TallySpecimen *specimen, const TallyJob *job, TallyBox box) {
  TallySource *sources[] = {job->source, tally_job_map(job, &tally_param_mask),
                            tally_job_map(job, &tally_param_labels)};
  const size_t count = G_N_ELEMENTS(sources);
  *specimen =
      (TallySpecimen){.area = box.rect, .place = {tally_image_bounds(&job->source->info), 0, 1}};
  if (tally_is_stack(job->source)) {
    for (size_t i = 0; i < count; i++)
      if (sources[i])
        sources[i] = specimen->owned[i] = tally_column_new(sources[i], box);
    specimen->area = tally_image_bounds(&sources[0]->info);
    specimen->place = box;
  }
  specimen->image = sources[0];
  specimen->labels = sources[2];
  if (sources[1] || job->selection ||
      tally_rect_area(specimen->area) < tally_rect_area(tally_image_bounds(&sources[0]->info)))
    specimen->mask = specimen->owned[count] =
        tally_mask_source_new(sources[0], sources[1], job->selection, specimen->area);
}

void tally_specimen_clear(TallySpecimen *specimen) {
  for (size_t i = 0; i < G_N_ELEMENTS(specimen->owned); i++)
    tally_source_free(specimen->owned[i]);
}

typedef struct {
  size_t pixel_size;
  int slice_rows;
  int left, top, first;    /* inclusive */
  int right, bottom, last; /* inclusive */
} Extent;

enum { WORD = sizeof(uint64_t) };

static gboolean is_blank(const uint8_t *word) {
  return memcmp(word, &(uint64_t){0}, WORD) == 0;
}

/* No mask keeps a pixel whose bytes are all 0. The extent may be up to a word too wide. */
static gboolean widen_extent(void *context, const TallyTile *tile, GError **error G_GNUC_UNUSED) {
  Extent *extent = context;
  const TallyRect rect = tile->pixels;
  const size_t size = extent->pixel_size, row_size = size * rect.width;
  const uint8_t *row = tile->inputs[0];
  for (int y = rect.y; y < rect.y + rect.height; y++, row += row_size) {
    if (row[0] == 0 && memcmp(row, row + 1, row_size - 1) == 0)
      continue;
    size_t start = 0, last = row_size - 1;
    while (start + WORD < row_size && is_blank(row + start))
      start += WORD;
    while (last >= WORD && is_blank(row + last + 1 - WORD))
      last -= WORD;
    extent->left = MIN(extent->left, rect.x + (int)(start / size));
    extent->right = MAX(extent->right, rect.x + (int)(last / size));
    extent->top = MIN(extent->top, y % extent->slice_rows);
    extent->bottom = MAX(extent->bottom, y % extent->slice_rows);
    extent->first = MIN(extent->first, y / extent->slice_rows);
    extent->last = MAX(extent->last, y / extent->slice_rows);
  }
  return TRUE;
}

gboolean tally_crop_to_mask(TallyJob *job, TallyBox *box, GError **error) {
  TallySource *mask = tally_job_map(job, &tally_param_mask);
  /* A GPU passes over what is masked sooner than the host could fetch the mask. */
  if (!mask || mask->gpu_reader || !tally_is_stack(job->source))
    return TRUE;
  g_autoptr(TallySource) column = tally_column_new(mask, *box);
  Extent extent = {
      tally_pixel_size(&mask->info), box->rect.height, G_MAXINT, G_MAXINT, G_MAXINT, 0, 0, 0};
  const TallyStage stage = {.name = "extent",
                            .inputs = {column},
                            .area = tally_image_bounds(&column->info),
                            .step = 1,
                            .collect = widen_extent,
                            .collector = &extent};
  if (!tally_job_run_survey(job, &stage, error))
    return FALSE;
  /* Of a mask that keeps nothing, any one pixel will do. */
  const int left = MIN(extent.left, extent.right), top = MIN(extent.top, extent.bottom),
            first = MIN(extent.first, extent.last);
  *box = (TallyBox){
      {box->rect.x + left, box->rect.y + top, extent.right - left + 1, extent.bottom - top + 1},
      box->first + first,
      extent.last - first + 1};
  return TRUE;
}
