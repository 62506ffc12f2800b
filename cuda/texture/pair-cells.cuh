// Finds each pair's cell of the matrix once, for the kernels that take runs of them.
#pragma once

#include "cuda/texture/quantize.cuh"

// Neighbours in a row, read with as few loads as their alignment allows. They stay packed until
// they are used, since unpacking would wait for the load.
template <int ALIGNED_CELLS> struct alignas(ALIGNED_CELLS * sizeof(uint16_t)) CellRun {
  uint32_t twos[TALLY_CELL_RUN / 2];

  __device__ uint32_t operator[](int i) const { return twos[i / 2] >> i % 2 * 16 & 0xFFFF; }
};

// A run that starts beyond the last pair is in no window, and only needs to lie inside the plane.
TALLY_INLINE uint16_t *cells_at(const TallyCellPlanes &planes, int direction, int x, int y) {
  return planes.cells + (static_cast<size_t>(direction) * planes.rows + y) * planes.pitch +
         tally_min(x, planes.pitch - TALLY_CELL_RUN);
}

template <int ALIGNED_CELLS> TALLY_INLINE CellRun<ALIGNED_CELLS> load_cells(const uint16_t *cells) {
  return *reinterpret_cast<const CellRun<ALIGNED_CELLS> *>(cells);
}

TALLY_KERNEL(TALLY_PLANE_THREADS) find_cells(TALLY_ARGUMENTS(TallyCellArguments) args) {
  const TallyRect plane = args.windows.plane.rect;
  const int direction = static_cast<int>(blockIdx.y), levels = args.windows.levels;
  const TallyPairSpan span = args.windows.shape.spans[direction];
  const int across = plane.width - tally_max(span.first_x, span.second_x),
            down = plane.height - tally_max(span.first_y, span.second_y);
  for_plane_pixels({0, 0, args.planes.pitch / TALLY_CELL_RUN, down}, [&](int run, int y) {
    const int x = run * TALLY_CELL_RUN;
    const uint16_t *anchor = args.windows.plane.levels + static_cast<size_t>(y) * plane.width + x;
    const uint16_t *first = anchor + (span.first_y * plane.width + span.first_x),
                   *second = anchor + (span.second_y * plane.width + span.second_x);
    CellRun<TALLY_CELL_RUN> cells = {};
    TALLY_UNROLL
    for (int i = 0; i < TALLY_CELL_RUN; i++) {
      const int a = x + i < across ? __ldg(first + i) : int{TALLY_NO_LEVEL},
                b = x + i < across ? __ldg(second + i) : int{TALLY_NO_LEVEL};
      const uint32_t cell =
          tally_pair_is_valid(a, b) ? tally_cell_of(levels, a, b) : tally_cell_count(levels);
      cells.twos[i / 2] |= cell << i % 2 * 16;
    }
    *reinterpret_cast<CellRun<TALLY_CELL_RUN> *>(cells_at(args.planes, direction, x, y)) = cells;
  });
}
