/* Surveys and levels a picture that is on the GPU. */
#include "common/edges/levelled.h"
#include "cuda/edges/launch.h"

enum { SURVEY_BLOCKS_PER_MULTIPROCESSOR = 12, LEAST_SURVEY_PIXELS = 4096 /* for a block */ };

void tally_launch_luma_range(TallyQueue *queue, const void *reader, const TallyTile *tile) {
  const size_t count = tally_rect_area(tile->pixels);
  const int blocks =
      MIN((int)(count / LEAST_SURVEY_PIXELS) + 1,
          SURVEY_BLOCKS_PER_MULTIPROCESSOR * tally_queue_gpu(queue)->multiprocessors);
  const TallyLumaExtentArguments args = {
      .reader = *(const TallyLumaReader *)reader,
      .pixels = tile->inputs[0],
      .count = count,
      .part_count = blocks,
      .parts = tally_queue_scratch(queue, sizeof(TallyLumaExtent) * blocks),
      .extent = tile->result};
  TallyGrid grid = {.blocks_x = blocks,
                    .threads = TALLY_LUMA_EXTENT_THREADS,
                    .shared_bytes = sizeof(TallyLumaExtent) * TALLY_LUMA_EXTENT_THREADS};
  tally_queue_launch(queue, tally_edges_module, "survey_lumas", grid, &args);
  grid.blocks_x = 1;
  tally_queue_launch(queue, tally_edges_module, "merge_luma_extents", grid, &args);
}

static void launch_gap_pass(TallyQueue *queue, TallyLevellingArguments args, bool backwards) {
  const int columns = tally_divide_up(args.width, TALLY_GAP_WIDTH),
            rows = tally_divide_up(args.height, TALLY_GAP_HEIGHT);
  TallyGrid grid = {.threads = TALLY_EDGE_THREADS,
                    .shared_bytes =
                        sizeof(int) + TALLY_GAP_CELLS * (sizeof(uint16_t) * args.planes.bands + 1)};
  args.backwards = backwards;
  for (args.diagonal = 0; args.diagonal < columns + rows - 1; args.diagonal++) {
    args.first_row = MAX(0, args.diagonal - (columns - 1));
    grid.blocks_x = MIN(args.diagonal + 1, rows) - args.first_row;
    tally_queue_launch(queue, tally_edges_module, "fill_gap_patches", grid, &args);
  }
}

const void *tally_read_levelled(TallyQueue *queue, const TallySource *source, TallyRect rect) {
  const TallyLevelledSource *levelled = (const TallyLevelledSource *)source;
  const size_t count = tally_rect_area(rect);
  /* A gap may be filled from anywhere. */
  g_assert(count == tally_rect_area(tally_image_bounds(&source->info)));
  TallyLevellingArguments args = {
      levelled->reader, levelled->range, tally_queue_pixels(queue, levelled->stored, rect),
      rect.width,       rect.height,     .planes.bands = source->info.bands};
  args.planes.samples = tally_queue_scratch(queue, count * tally_pixel_size(&source->info));
  if (args.range.has_gaps)
    args.planes.distances = tally_queue_scratch(queue, count);
  tally_queue_launch(queue, tally_edges_module, "level_lumas",
                     tally_grid_of(count, TALLY_EDGE_THREADS), &args);
  if (args.range.has_gaps) {
    launch_gap_pass(queue, args, false);
    launch_gap_pass(queue, args, true);
  }
  return args.planes.samples;
}

const void *tally_read_levelled_mask(TallyQueue *queue, const TallySource *source, TallyRect rect) {
  const TallyLevelledSource *levelled = (const TallyLevelledSource *)source;
  TallyLevelledMaskArguments args = {.reader = levelled->reader,
                                     .count = (int)tally_rect_area(rect)};
  args.pixels = tally_queue_pixels(queue, levelled->stored, rect);
  args.kept = tally_queue_pixels(queue, levelled->mask, rect);
  args.mask = tally_queue_scratch(queue, args.count);
  tally_queue_launch(queue, tally_edges_module, "mark_pixels_with_data",
                     tally_grid_of(args.count, TALLY_EDGE_THREADS), &args);
  return args.mask;
}
