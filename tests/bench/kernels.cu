// The obvious way to do each workload on a GPU, which the filters are timed against.
#include "cuda/patterns/histogram.cuh"
#include "tests/bench/arguments.h"

// A global atomic for each pixel and its right neighbour.
TALLY_KERNEL(BASELINE_THREADS) baseline_pairs(TALLY_ARGUMENTS(BaselinePairs) args) {
  const int x = thread_in_grid();
  const uint8_t *row = args.pixels + static_cast<size_t>(blockIdx.y) * args.width;
  if (x + 1 < args.width)
    atomicAdd(
        &args.counts[args.levels_by_value[row[x]] * args.levels + args.levels_by_value[row[x + 1]]],
        1U);
}

// A matrix in global memory for each window and direction, and a global atomic for each pair.
TALLY_KERNEL(BASELINE_THREADS) baseline_windows(TALLY_ARGUMENTS(BaselineWindows) args) {
  const TallyWindowGrid &windows = args.windows;
  const int cell = thread_in_grid(), pitch = windows.plane.rect.width,
            group = static_cast<int>(blockIdx.y);
  const size_t cells = static_cast<size_t>(windows.columns) * windows.rows;
  if (static_cast<size_t>(cell) >= cells)
    return;
  const TallyPairSpan span = windows.shape.spans[group];
  const uint16_t *corner =
      windows.plane.levels + (cell / windows.columns * pitch + cell % windows.columns);
  uint32_t *matrix = args.matrices + (group * cells + cell) * args.pass.bins;
  uint64_t sums[3] = {0, 0, 0};
  for (int y = 0; y < span.height; y++)
    for (int x = 0; x < span.width; x++) {
      const int a = corner[(y + span.first_y) * pitch + x + span.first_x],
                b = corner[(y + span.second_y) * pitch + x + span.second_x];
      if (!tally_pair_is_valid(a, b))
        continue;
      const int bin = tally_cell_of(windows.levels, a, b);
      sums[0] += args.terms[bin];
      sums[1] += args.terms[args.pass.bins + 1 + bin];
      sums[2] +=
          args.pass.increments[TALLY_EMPTY_COUNTER +
                               TALLY_COUNTER_STEP * (atomicAdd(&matrix[bin], 1U) + 1) + (a == b)];
    }
  for (int word = 0; word < 3; word++)
    windows.sums[(group * 3 + word) * cells + cell] = sums[word];
}

// A float atomic for each channel of each tap of each pixel's disc.
TALLY_KERNEL(BASELINE_THREADS) baseline_discs(TALLY_ARGUMENTS(BaselineLens) args) {
  const int at = thread_in_grid(), x = at % args.width, y = at / args.width,
            area = args.width * args.height;
  if (at >= area)
    return;
  const float radius = args.radius * args.depths[at] + 0.5F, weight = 1 / (radius * radius);
  const float values[] = {weight * args.pixels[3 * at], weight * args.pixels[3 * at + 1],
                          weight * args.pixels[3 * at + 2], weight};
  const int reach = static_cast<int>(radius);
  for (int dy = tally_max(-reach, -y); dy <= tally_min(reach, args.height - 1 - y); dy++)
    for (int dx = -reach; dx <= reach; dx++)
      if (static_cast<float>(dx * dx + dy * dy) <= radius * radius && x + dx >= 0 &&
          x + dx < args.width)
        for (int i = 0; i < 4; i++)
          atomicAdd(&args.sums[i * area + at + dy * args.width + dx], values[i]);
}

TALLY_KERNEL(BASELINE_THREADS) baseline_divide(TALLY_ARGUMENTS(BaselineLens) args) {
  const int at = thread_in_grid(), area = args.width * args.height;
  for (int i = 0; at < area && i < 3; i++)
    args.result[3 * at + i] = args.sums[i * area + at] / fmaxf(args.sums[3 * area + at], 1e-9F);
}

// Bilinear float atomics, weighted by nearness as in softmax splatting.
TALLY_KERNEL(BASELINE_THREADS) baseline_splats(TALLY_ARGUMENTS(BaselineLens) args) {
  const int at = thread_in_grid(), area = args.width * args.height;
  if (at >= area)
    return;
  const float to = static_cast<float>(at % args.width) + args.radius * args.depths[at],
              right = to - floorf(to), nearness = __expf(10 * args.depths[at]);
  const float values[] = {args.pixels[3 * at], args.pixels[3 * at + 1], args.pixels[3 * at + 2], 1};
  for (int corner = 0; corner < 4; corner++) {
    const int x = static_cast<int>(to) + corner % 2, y = at / args.width + corner / 2;
    const float weight = nearness * (corner % 2 ? right : 1 - right) * (corner < 2 ? 1.0F : 0.0F);
    for (int i = 0; x < args.width && y < args.height && i < 4; i++)
      atomicAdd(&args.sums[i * area + y * args.width + x], weight * values[i]);
  }
}

TALLY_KERNEL(TALLY_VOTE_THREADS) baseline_pack(TALLY_ARGUMENTS(BaselineVotes) args) {
  for (uint32_t at = thread_in_grid(); at < args.shared.row_starts[args.shared.hough.edges.height];
       at += grid_threads())
    args.packed[at] = args.shared.points[at].y << 16 | args.shared.points[at].x_and_orientation;
}

// A block for each angle reads every point, as in OpenCV.
TALLY_KERNEL(TALLY_VOTE_THREADS) baseline_votes(TALLY_ARGUMENTS(BaselineVotes) args) {
  const TallyHough &hough = args.shared.hough;
  const TallyAngle angle = hough.angles[blockIdx.x];
  const int64_t bias = 4 * tally_row_bias(hough.offset);
  const int cosine = static_cast<int>(angle.cosine), sine = static_cast<int>(angle.sine);
  BlockHistogram histogram(shared_memory<uint32_t>(), hough.rows,
                           args.shared.accumulator + tally_cell_at(&hough, blockIdx.x, 0));
  const uint32_t count = args.shared.row_starts[hough.edges.height];
  for (uint32_t at = threadIdx.x; at < count; at += TALLY_VOTE_THREADS) {
    const int point = static_cast<int>(__ldg(args.packed + at));
    histogram.add(multiply_add_wide(4 * (point & 0xFFFF), cosine,
                                    multiply_add_wide(4 * (point >> 16), sine, bias)) >>
                  32);
  }
  histogram.flush();
}
