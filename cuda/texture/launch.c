#include "cuda/texture/launch.h"

#include "common/texture/quantizer.h"
#include "cuda/embed.h"

TALLY_EMBED(tally_texture_module, "cuda/texture/kernels.fatbin");

TallyGrid tally_plane_grid(TallyRect plane) {
  return (TallyGrid){.blocks_x = tally_divide_up(plane.width, TALLY_PLANE_THREADS) *
                                 tally_divide_up(plane.height, TALLY_PLANE_ROWS),
                     .threads = TALLY_PLANE_THREADS};
}

int tally_count_blocks(const TallyQueue *queue, size_t items) {
  const size_t items_per_block = (size_t)TALLY_COUNT_THREADS * 16;
  return (int)MIN(items / items_per_block + 1, (size_t)tally_queue_gpu(queue)->multiprocessors * 4);
}

TallyLevelPlane tally_launch_quantize(TallyQueue *queue, const TallyQuantizer *quantizer,
                                      const TallyTile *tile, TallyRect rect) {
  TallyQuantizeArguments args = {
      *quantizer,
      tally_tile_pixels(tile),
      {tally_queue_scratch(queue, tally_rect_area(rect) * sizeof(uint16_t)), rect}};
  if (quantizer->by_key)
    args.quantizer.by_key = tally_queue_table(
        queue, quantizer->by_key,
        sizeof(uint16_t) << (tally_type_size(quantizer->channel.type) == 1 ? 8 : 16));
  else
    args.quantizer.thresholds =
        tally_queue_table(queue, quantizer->thresholds, sizeof(uint64_t) * TALLY_MAX_LEVELS);
  tally_queue_launch(queue, tally_texture_module, "quantize", tally_plane_grid(rect), &args);
  return args.to;
}
