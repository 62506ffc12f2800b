// Surveys of images and labels that lie on the GPU.
#pragma once

#include "cuda/patterns/histogram.cuh"
#include "cuda/texture/arguments.h"

// CUDA's atomics take no uint64_t.
TALLY_INLINE unsigned long long *as_atomic(void *word) {
  return static_cast<unsigned long long *>(word);
}

TALLY_KERNEL(TALLY_COUNT_THREADS) count_digits(TALLY_ARGUMENTS(TallyDigitArguments) args) {
  const TallyChannel &channel = args.pass.channel;
  CachedHistogram histogram(shared_memory<uint32_t>(), TALLY_DIGIT_SLOTS, args.counters);
  unsigned long long flipped_lowest = 0, highest = 0;
  for (size_t i = thread_in_grid(); i < tally_rect_area(args.from.rect); i += grid_threads()) {
    uint64_t key;
    if (!tally_pixel_key(&channel, channel.type, &args.from, i, &key))
      continue;
    flipped_lowest = ~key > flipped_lowest ? ~key : flipped_lowest;
    highest = key > highest ? key : highest;
    const int counter = tally_digit_counter(&args.pass, key);
    if (counter >= 0)
      histogram.add(counter);
  }
  histogram.flush();
  flipped_lowest = warp_max(flipped_lowest);
  highest = warp_max(highest);
  if (lane_in_warp() == 0) {
    atomicMax(as_atomic(&args.extremes->flipped_lowest), flipped_lowest);
    atomicMax(as_atomic(&args.extremes->highest), highest);
  }
}

// Nothing is added to a table that is over half full, since the survey will start again.
TALLY_INLINE void add_to_census(const TallyCensusArguments &args, const TallyLabel &part) {
  const uint32_t slots = args.plan.slots;
  const auto value = static_cast<unsigned long long>(part.value);
  for (uint32_t slot = tally_label_slot(part.value, slots);
       *static_cast<volatile uint32_t *>(&args.summary->labels) <= slots / 2;
       slot = (slot + 1) & (slots - 1)) {
    TallyLabel *label = &args.table[slot];
    const unsigned long long owner = atomicCAS(as_atomic(&label->value), 0ULL, value);
    if (owner == 0)
      atomicAdd(&args.summary->labels, 1U);
    if (owner == 0 || owner == value) {
      atomicAdd(as_atomic(&label->pixels), static_cast<unsigned long long>(part.pixels));
      atomicMax(&label->right, part.right);
      atomicMax(&label->bottom, part.bottom);
      atomicMax(&label->flipped_left, part.flipped_left);
      atomicMax(&label->flipped_top, part.flipped_top);
      return;
    }
  }
}

// Neighbours mostly share a label, so a thread walks a run of pixels and adds each stretch once.
TALLY_KERNEL(TALLY_PLANE_THREADS) take_census(TALLY_ARGUMENTS(TallyCensusArguments) args) {
  const TallyChannel &channel = args.plan.channel;
  const TallyRect run = tally_block_of(args.from.rect, TALLY_CENSUS_RUN, 1, thread_in_grid());
  TallyLabel stretch = {0, 0, 0, 0, 0, 0};
  for (int x = run.x; run.height > 0 && x < run.x + run.width; x++) {
    const size_t index = tally_rect_index(args.from.rect, x, run.y);
    const double value = tally_label_at(&args.plan.rule, args.labels, index);
    if (!tally_is_label(value)) {
      atomicMax(&args.summary->flipped_first_wrong, ~static_cast<uint32_t>(index));
      return;
    }
    if (static_cast<int64_t>(value) != stretch.value) {
      if (stretch.value != 0)
        add_to_census(args, stretch);
      stretch = {static_cast<int64_t>(value), 0, x, run.y, INT32_MAX - x, INT32_MAX - run.y};
    }
    uint64_t key;
    stretch.pixels += tally_pixel_key(&channel, channel.type, &args.from, index, &key);
    stretch.right = x;
  }
  if (stretch.value != 0)
    add_to_census(args, stretch);
}

TALLY_KERNEL(TALLY_PLANE_THREADS) read_regions(TALLY_ARGUMENTS(TallyRegionArguments) args) {
  const int pixel = thread_in_grid();
  if (pixel < args.pixels)
    args.regions[pixel] = static_cast<uint16_t>(
        tally_region_of(args.values, args.count, tally_label_at(&args.rule, args.labels, pixel)));
}
