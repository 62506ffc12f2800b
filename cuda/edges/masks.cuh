// The mask of edge pixels, and its picture.
#pragma once

#include "cuda/edges/arguments.h"
#include "cuda/patterns/row-counts.cuh"

TALLY_KERNEL(TALLY_EDGE_THREADS) mark_edges(TALLY_ARGUMENTS(TallyEdgeArguments) args) {
  const TallyEdgePlan &plan = args.plan;
  const RowMask mask = {plan.width, plan.height, plan.mask_pitch, args.mask, args.row_counts};
  const auto mark = [&](auto is_edge) {
    mark_rows(mask, [&](int x, int y) {
      const size_t at = tally_pixel_at(&plan, x, y);
      return is_edge(at) && (!args.kept || args.kept[at]);
    });
  };
  if (args.sites)
    mark([&](size_t at) { return __ldg(args.sites + at) != 0; });
  else if (plan.type == TALLY_U8 && plan.bands == 1)
    mark([&](size_t at) {
      return tally_passes_threshold(&plan,
                                    static_cast<int>(tally_sample16(args.pixels, TALLY_U8, at)));
    });
  else
    mark([&](size_t at) {
      return tally_passes_threshold(&plan, tally_luma(&plan, plan.type, args.pixels, at));
    });
}

TALLY_KERNEL(TALLY_EDGE_THREADS) draw_edge_map(TALLY_ARGUMENTS(TallyEdgeMapArguments) args) {
  const int x = thread_in_grid() % args.plan.width, y = thread_in_grid() / args.plan.width;
  if (y < args.plan.height)
    *reinterpret_cast<uint8_t *>(tally_layout_at(&args.map, x, y, 0)) =
        tally_edge_map_sample(args.mask + tally_word_at(&args.plan, 0, y), x);
}
