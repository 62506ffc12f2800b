#include "common/texture/quantizer.h"
#include "common/texture/regions.h"
#include "cuda/texture/launch.h"
#include "cuda/texture/stages.h"

void tally_launch_digits(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyDigitArguments args = {*(const TallyDigitPass *)context, tally_tile_pixels(tile),
                                    tile->summary, tile->result};
  tally_queue_zero(queue, args.extremes, sizeof *args.extremes);
  tally_queue_zero(queue, args.counters, sizeof(uint32_t) * tally_digit_counters(&args.pass));
  tally_queue_launch(queue, tally_texture_module, "count_digits",
                     (TallyGrid){tally_count_blocks(queue, tally_rect_area(tile->pixels)), 1, 1,
                                 TALLY_COUNT_THREADS, 2 * sizeof(uint32_t) * TALLY_DIGIT_SLOTS},
                     &args);
}

void tally_launch_census(TallyQueue *queue, const void *context, const TallyTile *tile) {
  const TallyCensusArguments args = {*(const TallyCensusPlan *)context, tally_tile_pixels(tile),
                                     tile->inputs[2], tile->summary, tile->result};
  tally_queue_zero(queue, args.summary, sizeof *args.summary);
  tally_queue_zero(queue, args.table, sizeof *args.table * args.plan.slots);
  tally_queue_launch(
      queue, tally_texture_module, "take_census",
      tally_grid_of(tally_block_count(tile->pixels, TALLY_CENSUS_RUN, 1), TALLY_PLANE_THREADS),
      &args);
}

const void *tally_launch_regions(TallyQueue *queue, const TallySource *source, TallyRect rect) {
  const TallyRegionSource *regions = (const TallyRegionSource *)source;
  TallyRegionArguments args = {.rule = tally_gap_rule(&regions->labels->info),
                               .pixels = (int)tally_rect_area(rect),
                               .count = regions->count};
  args.labels = tally_queue_pixels(queue, regions->labels, rect);
  args.values = tally_queue_table(queue, regions->values, sizeof(int64_t) * regions->count);
  args.regions = tally_queue_scratch(queue, sizeof(uint16_t) * args.pixels);
  tally_queue_launch(queue, tally_texture_module, "read_regions",
                     tally_grid_of(args.pixels, TALLY_PLANE_THREADS), &args);
  return args.regions;
}
