// The running sums that turn slices' differences into light.
#pragma once

#include "cuda/stamps/pages.cuh"
#include "cuda/stamps/running-sums.cuh"

// The slices that light the pages under a block.
struct LitSlices {
  TallySliceSet any, own, last; // under any of its warps, under this one, and under the last
};

TALLY_INLINE LitSlices lit_slices(const TallyPages &pages, TallySliceSet wanted, int left,
                                  int row) {
  const int place = left + lane_in_warp() % TALLY_ROW_WARPS;
  const TallySliceSet lit =
      place < pages.across ? pages.lit[place_of(pages, -1, row) + place] & wanted : 0;
  TallySliceSet any = lit;
  TALLY_UNROLL
  for (int reach = 1; reach < TALLY_ROW_WARPS; reach *= 2)
    any |= warp_read(any, lane_in_warp() ^ reach);
  return {any, warp_read(lit, thread_in_block() / WARP), warp_read(lit, TALLY_ROW_WARPS - 1)};
}

// A block runs along each row, and takes the round's slices from the front. expose(sums, exposure)
// takes in a cell's light, and develop(x, y, exposure) follows in the last round.
template <typename Expose, typename Develop>
TALLY_INLINE void expose_slices(const TallyStampArguments &args, Expose expose, Develop develop) {
  const TallyRect cells = args.cells;
  const TallySliceSet of_round = args.counts->round_slices;
  const bool first = args.round == 0, last = args.round == args.counts->last_round;
  if (args.round > args.counts->last_round)
    return;
  TallyExposure dark = {};
  const int64_t no_sums[TALLY_MAX_CHANNELS] = {};
  expose(no_sums, &dark);
  const int row = static_cast<int>(blockIdx.x);
  TallyRowTotals &totals = *shared_memory<TallyRowTotals>();
  TallySliceSet carried = 0; // where a slice lights nothing, its row's total is zero
  for (int left = 0, turn = 0; left < args.pages.across; left += TALLY_ROW_WARPS) {
    const LitSlices lit = lit_slices(args.pages, of_round, left, row);
    const int column = (left - 1) * TALLY_PAGE_WIDTH + thread_in_block(),
              side = left / TALLY_ROW_WARPS % 2;
    const bool changes = column >= 0 && column < cells.width && (first || last || lit.own);
    const size_t at = static_cast<size_t>(row) * cells.width + column;
    TallyExposure exposure = changes && !first ? args.exposures[at] : dark;
    for_slices(lit.any, [&](int slice) {
      const bool own = lit.own & only_slice(slice);
      uint64_t sums[TALLY_MAX_CHANNELS] = {};
      if (own)
        read_page(args, slice, column, row, sums);
      run_along_row(args.plan.channels, own, sums, totals.of_warps[turn ^= 1],
                    carried & only_slice(slice) ? &totals.of_row[side][slice] : nullptr,
                    &totals.of_row[side ^ 1][slice]);
      if (own)
        expose(reinterpret_cast<const int64_t *>(sums), &exposure);
    });
    if (changes && last)
      develop(cells.x + column, cells.y + row, exposure);
    else if (changes)
      args.exposures[at] = exposure;
    carried = lit.last;
  }
}
