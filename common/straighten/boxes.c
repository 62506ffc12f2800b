#include "common/straighten/boxes.h"

#include "common/image/memory-image.h"

#define NANOSECONDS_PER_BYTE 0.3
#define NANOSECONDS_PER_SAMPLE 2.0

/* A column of this many bytes sums to 16 bits. */
enum { TALLEST_PLAIN_BOX = 256, ROWS_PER_TASK = 16 };

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef uint16_t Sums __attribute__((vector_size(32)));

static TallyRect pixels_of(const TallyBoxes *boxes, TallyRect cells) {
  return (TallyRect){boxes->x + cells.x * boxes->width, boxes->y + cells.y * boxes->height,
                     cells.width * boxes->width, cells.height * boxes->height};
}

/* With the pixels that the last box leaves over, since whole rows are read in place. */
static TallyRect pixels_read(const void *plan, TallyRect cells) {
  const TallyBoxes *boxes = plan;
  TallyRect pixels = pixels_of(boxes, cells);
  if (cells.width == boxes->across)
    pixels.width += boxes->width - 1;
  return pixels;
}

/* Whether each band's bytes need only be averaged. */
static gboolean is_plain(const TallyBoxes *boxes) {
  const TallyLumaReader *reader = &boxes->reader;
  return reader->type == TALLY_U8 && reader->bands == boxes->colours && reader->colours[0] == 0 &&
         reader->colours[2] == boxes->colours - 1 && !boxes->has_kept && !boxes->linear &&
         !boxes->range.stretched && MAX(boxes->width, boxes->height) <= TALLEST_PLAIN_BOX;
}

static void sum_columns(const uint8_t *top, size_t count, size_t stride, int rows, uint16_t *sums) {
  size_t at = 0;
  for (; at + sizeof(Bytes) <= count; at += sizeof(Bytes)) {
    Sums sum = {0};
    for (int row = 0; row < rows; row++) {
      Bytes bytes;
      memcpy(&bytes, top + row * stride + at, sizeof bytes);
      sum += __builtin_convertvector(bytes, Sums);
    }
    memcpy(sums + at, &sum, sizeof sum);
  }
  for (; at < count; at++) {
    sums[at] = 0;
    for (int row = 0; row < rows; row++)
      sums[at] += top[row * stride + at];
  }
}

TALLY_INLINE void average_columns(const uint16_t *sums, int count, int bands, int width, int height,
                                  uint8_t *out) {
  const uint64_t area = (uint64_t)width * height, reciprocal = (UINT64_C(1) << 48) / area + 1;
  for (int box = 0; box < count; box++, sums += (size_t)width * bands)
    for (int band = 0; band < bands; band++) {
      uint32_t sum = (uint32_t)area / 2;
      TALLY_UNROLL_SOME
      for (int x = 0; x < width; x++)
        sum += sums[x * bands + band];
      *out++ = (uint8_t)(sum * reciprocal >> 48);
    }
}

static void average_plain_row(const TallyBoxTile *tile, int row, uint16_t *sums) {
  const TallyBoxes *boxes = &tile->boxes;
  const int bands = boxes->colours, count = tile->cells.width;
  const TallyRect pixels = pixels_of(boxes, (TallyRect){tile->cells.x, row, count, 1});
  const uint8_t *top =
      (const uint8_t *)tile->samples + tally_rect_index(tile->pixels, pixels.x, pixels.y) * bands;
  uint8_t *out = tile->result + tally_rect_index(tile->cells, tile->cells.x, row) * bands;
  if (boxes->width * boxes->height == 1) {
    memcpy(out, top, (size_t)count * bands);
    return;
  }
  sum_columns(top, (size_t)pixels.width * bands, (size_t)tile->pixels.width * bands, pixels.height,
              sums);
  if (bands == 3)
    average_columns(sums, count, 3, boxes->width, boxes->height, out);
  else if (boxes->width == 2)
    average_columns(sums, count, 1, 2, boxes->height, out);
  else if (boxes->width == 3)
    average_columns(sums, count, 1, 3, boxes->height, out);
  else if (boxes->width == 4)
    average_columns(sums, count, 1, 4, boxes->height, out);
  else
    average_columns(sums, count, 1, boxes->width, boxes->height, out);
}

TALLY_INLINE void average_row(const TallyBoxTile *tile, TallySampleType type, int row) {
  for (int column = tile->cells.x; column < tile->cells.x + tile->cells.width; column++)
    tally_average_box(tile, type, column, row);
}

static void average_rows(void *context, int task, TallyWorker *worker) {
  const TallyBoxTile tile = *(const TallyBoxTile *)context;
  const TallyRect rows = tally_block_of(tile.cells, tile.cells.width, ROWS_PER_TASK, task);
  const TallySampleType type = tile.boxes.reader.type;
  const gboolean plain = is_plain(&tile.boxes);
  uint16_t *sums = NULL;
  if (plain && !(sums = tally_worker_scratch(worker, sizeof *sums * 3 * tile.pixels.width)))
    return;
  for (int row = rows.y; row < rows.y + rows.height; row++)
    if (plain)
      average_plain_row(&tile, row, sums);
    else if (type == TALLY_U8)
      average_row(&tile, TALLY_U8, row);
    else
      average_row(&tile, type, row);
}

static void tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  TallyBoxTile work = tally_box_tile(plan, tile);
  tally_parallel_for(team, tally_divide_up(tile->cells.height, ROWS_PER_TASK), average_rows, &work);
}

static void reference(const void *plan, const TallyTile *tile) {
  const TallyBoxTile work = tally_box_tile(plan, tile);
  for (int row = tile->cells.y; row < tile->cells.y + tile->cells.height; row++)
    average_row(&work, work.boxes.reader.type, row);
}

gboolean tally_average_boxes(TallyJob *job, TallySource *mask, const TallyBoxes *boxes,
                             uint8_t *cells, GError **error) {
  const int size = tally_box_size(boxes);
  const TallyLayout layout = tally_interleaved_layout(cells, boxes->across, size, 1);
  TallySink sink = tally_layout_sink(&layout, FALSE);
  const TallyStage stage = {
      .name = "boxes",
      .plan = boxes,
      .inputs = {job->source, mask},
      .area = {0, 0, boxes->across, boxes->down},
      .step = 1,
      .reads = pixels_read,
      .result = {.per_cell = size},
      .cpu_nanoseconds_per_cell =
          (is_plain(boxes) ? NANOSECONDS_PER_BYTE : NANOSECONDS_PER_SAMPLE) * boxes->width *
          boxes->height * boxes->colours,
      .reference = reference,
      .tuned = tuned,
      .output = {.sink = &sink, .sample_size = 1, .bands = size},
  };
  return tally_job_run_survey(job, &stage, error);
}
