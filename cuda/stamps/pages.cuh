// The sums of several slices at once. A slice seldom lights much of a picture, so it gets pages of
// sums only where it does. If the pages do not suffice for all slices, those take them in rounds.
#pragma once

#include "cuda/kernel.cuh"
#include "cuda/stamps/arguments.h"

TALLY_INLINE TallySliceSet only_slice(int slice) {
  return TallySliceSet{1} << slice;
}

// Calls visit(slice), from the front.
template <typename Visit> TALLY_INLINE void for_slices(TallySliceSet slices, Visit visit) {
  while (slices) {
    const int slice = TALLY_MAX_SLICES - 1 - __clzll(static_cast<long long>(slices));
    slices ^= only_slice(slice);
    visit(slice);
  }
}

// These count from the cells' corner. All columns left of it share one place.
TALLY_INLINE int place_across(int column) {
  return tally_max(column + TALLY_PAGE_WIDTH, 0) / TALLY_PAGE_WIDTH;
}

TALLY_INLINE int place_of(const TallyPages &pages, int column, int row) {
  return static_cast<int>(static_cast<unsigned>(row) / TALLY_PAGE_HEIGHT) * pages.across +
         place_across(column);
}

TALLY_INLINE int &page_number(const TallyPages &pages, int slice, int place) {
  return pages.numbers[slice * pages.across * pages.down + place];
}

// A cell's first channel. The others follow at steps of TALLY_PAGE_CELLS.
TALLY_INLINE uint64_t *sums_at(const TallyStampArguments &args, int slice, int column, int row) {
  const int page = __ldg(&page_number(args.pages, slice, place_of(args.pages, column, row)));
  return args.pages.sums + static_cast<size_t>(page * args.plan.channels) * TALLY_PAGE_CELLS +
         ((row & (TALLY_PAGE_HEIGHT - 1)) * TALLY_PAGE_WIDTH + (column & (TALLY_PAGE_WIDTH - 1)));
}

// Adds weight × values[i] to channel first + i. A difference left of the cells still counts for all
// of its row.
template <int CHANNELS>
TALLY_INLINE void add_to_page(const TallyStampArguments &args, int slice, int first, int x, int y,
                              int64_t weight, const uint64_t (&values)[CHANNELS]) {
  const int column = x - args.cells.x;
  if (column >= args.cells.width)
    return;
  auto *sums =
      reinterpret_cast<unsigned long long *>(sums_at(args, slice, column, y - args.cells.y));
  TALLY_UNROLL
  for (int i = 0; i < CHANNELS; i++)
    atomicAdd(sums + (first + i) * TALLY_PAGE_CELLS,
              static_cast<unsigned long long>(values[i]) * weight);
}

TALLY_INLINE void read_page(const TallyStampArguments &args, int slice, int column, int row,
                            uint64_t (&sums)[TALLY_MAX_CHANNELS]) {
  const uint64_t *first = sums_at(args, slice, column, row);
  TALLY_UNROLL
  for (int i = 0; i < TALLY_MAX_CHANNELS; i++)
    sums[i] = i < args.plan.channels ? first[i * TALLY_PAGE_CELLS] : 0;
}

// A block's threads call this together, with a rectangle that meets the cells.
TALLY_INLINE void ask_for_pages(const TallyStampArguments &args, int slice, TallyRect reached) {
  const TallyRect cells = args.cells;
  const int column = reached.x - cells.x, row = reached.y - cells.y;
  const int left = place_across(column),
            right = place_across(tally_min(column + reached.width, cells.width - 1)),
            top = tally_max(row, 0) / TALLY_PAGE_HEIGHT,
            bottom = (tally_min(row + reached.height, cells.height) - 1) / TALLY_PAGE_HEIGHT;
  const int across = right - left + 1;
  for (int i = thread_in_block(); i < across * (bottom - top + 1); i += block_threads()) {
    auto *lit = reinterpret_cast<unsigned long long *>(args.pages.lit) +
                (top + i / across) * args.pages.across + left + i % across;
    const unsigned long long bit = only_slice(slice);
    if (!(*lit & bit) && !(atomicOr(lit, bit) & bit))
      atomicAdd(&args.counts->pages_of_slice[slice], 1U);
  }
}

// A warp for each place gives this round's slices their pages there, and clears them.
TALLY_INLINE void hand_out_pages(const TallyStampArguments &args) {
  const TallyPages &pages = args.pages;
  if (args.round > 0 && args.round > args.counts->last_round)
    return;
  TallySliceSet slices = 0;
  int round = 0;
  TALLY_UNROLL_SOME
  for (int slice = args.plan.slices - 1, used = 0; slice >= 0; slice--) {
    const int wanted = static_cast<int>(args.counts->pages_of_slice[slice]);
    const bool fits = used + wanted <= pages.capacity;
    round += !fits;
    used = (fits ? used : 0) + wanted;
    slices |= round == args.round && wanted > 0 ? only_slice(slice) : 0;
  }
  if (thread_in_grid() == 0)
    args.counts->round_slices = slices;
  if (thread_in_grid() == 0 && args.round == 0)
    args.counts->last_round = round;
  const int words = args.plan.channels * TALLY_PAGE_CELLS;
  for (int place = thread_in_grid() / WARP; place < pages.across * pages.down;
       place += grid_threads() / WARP)
    for_slices(pages.lit[place] & slices, [&](int slice) {
      int page = 0;
      if (lane_in_warp() == 0)
        page_number(pages, slice, place) = page =
            static_cast<int>(atomicAdd(&args.counts->pages_taken[args.round], 1U));
      uint64_t *sums = pages.sums + static_cast<size_t>(warp_read(page, 0)) * words;
      for (int word = lane_in_warp(); word < words; word += WARP)
        sums[word] = 0;
    });
}
