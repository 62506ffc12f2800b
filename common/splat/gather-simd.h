/* The inner loops of gathering on the CPU, compiled by simd.c for each instruction set. */
#pragma once

#include "common/splat/loops.h"
#include "common/stamps/quads.h"

TALLY_INLINE Floats choose(Integers when, Floats then, Floats otherwise) {
  return (Floats)((when & (Integers)then) | (~when & (Integers)otherwise));
}

TALLY_INLINE Floats clamp_four(Floats value, Floats lowest, Floats highest) {
  const Floats raised = choose(value > lowest, value, lowest);
  return choose(raised < highest, raised, highest);
}

/* What tally_splat_light() gives for a plain plan, on all four channels at once. */
TALLY_INLINE Floats plain_light(Floats stored) {
  const Floats lowest = {-TALLY_BRIGHTEST, -TALLY_BRIGHTEST, -TALLY_BRIGHTEST, 0},
               highest = {TALLY_BRIGHTEST, TALLY_BRIGHTEST, TALLY_BRIGHTEST, 1};
  const Floats light =
      clamp_four((Floats)((Integers)stored & (stored <= INFINITY)), lowest, highest);
  return light * (Floats){light[TALLY_ALPHA], light[TALLY_ALPHA], light[TALLY_ALPHA], 1};
}

/* And what tally_splat_develop() stores. */
TALLY_INLINE Floats plain_pixel(const Quad *sums, float unit) {
  const Floats light = __builtin_convertvector((SignedQuad)*sums, Floats) * unit;
  const float alpha = light[TALLY_ALPHA];
  Floats pixel = choose((Floats){alpha, alpha, alpha, alpha} > 0, light / alpha, (Floats){0});
  pixel[TALLY_ALPHA] = tally_clampf(alpha, 0, 1);
  return pixel;
}

TALLY_INLINE void sum_row(const TallySplat *plan, const TallyStamping *stamping,
                          const TallySplatFrame *frame, bool plain, int left, int right, int y,
                          Quad *sums) {
  const Floats *row = (const Floats *)frame->image +
                      (plain ? tally_nearest_index(frame->pixels, frame->pixels.x, y) : 0);
  const float scale = stamping->stamps->scale;
  Quad running = {0};
  *sums++ = running;
  for (int x = left; x < right; x++) {
    Quad values;
    if (plain)
      round_to_quad(&values,
                    plain_light(row[tally_clamp(x - frame->pixels.x, 0, frame->pixels.width - 1)]) *
                        scale);
    else
      emit_quad(&values, stamping, (TallyEmitter){tally_splat_light(plan, frame, x, y), 0});
    *sums++ = running += values;
  }
}

TALLY_INLINE void gather_run(const TallyGather *gather, int planes, const Quad *centre,
                             Quad *totals) {
  int tap = 0;
  for (int index = 0; index < gather->group_count; index++) {
    const TallyTapGroup *group = &gather->groups[index];
    Quad sums[TALLY_GATHER_RUN] = {{0}};
    for (; tap < group->added_end; tap++) {
      TALLY_UNROLL
      for (int i = 0; i < TALLY_GATHER_RUN; i++)
        sums[i] += (centre + gather->offsets[tap])[i];
    }
    for (; tap < group->end; tap++) {
      TALLY_UNROLL
      for (int i = 0; i < TALLY_GATHER_RUN; i++)
        sums[i] -= (centre + gather->offsets[tap])[i];
    }
    TALLY_UNROLL
    for (int i = 0; i < TALLY_GATHER_RUN; i++) {
      Factor factor;
      if (planes > 1)
        keep_plane(&sums[i], group->plane);
      split_factor(&factor, &sums[i]);
      add_product(&totals[i], &factor, group->weight);
    }
  }
}

TALLY_INLINE void finish_run(const TallySplat *plan, float unit, const TallySplatFrame *frame,
                             bool plain, const Quad *totals, int count, int x, int y) {
  for (int i = 0; i < count; i++) {
    if (plain) {
      ((Floats *)frame->result)[tally_rect_index(frame->cells, x, y) + i] =
          plain_pixel(&totals[i], unit);
      continue;
    }
    const int64_t sums[] = {(int64_t)totals[i][0], (int64_t)totals[i][1], (int64_t)totals[i][2],
                            (int64_t)totals[i][3]};
    tally_splat_develop(plan, frame, x + i, y, tally_light_of(&plan->coding, sums, unit, 1));
  }
}

TALLY_INLINE void gather_cells(const TallySplatWork *work, bool plain, TallyRect cells,
                               Quad *sums) {
  const TallySplat plan = work->plan->splat;
  const TallyStamping stamping = work->plan->table.stamping;
  const TallyGather *gather = &work->plan->gather;
  const TallySplatFrame frame = work->frame;
  const int reach = stamping.reach, width = (int)tally_round_up(cells.width, TALLY_GATHER_RUN);
  /* Under a large stamp, a narrow strip keeps the sums around its outline in the cache. */
  const int strip = reach > TALLY_GATHER_REACH ? TALLY_GATHER_RUN : width;
  for (int row = 0; row < cells.height + 2 * reach; row++)
    sum_row(&plan, &stamping, &frame, plain, cells.x - reach, cells.x + width + reach,
            cells.y - reach + row, sums + (size_t)row * gather->pitch);
  for (int left = 0; left < width; left += strip)
    for (int y = 0; y < cells.height; y++)
      for (int x = left; x < left + strip; x += TALLY_GATHER_RUN) {
        Quad totals[TALLY_GATHER_RUN];
        TALLY_UNROLL
        for (int i = 0; i < TALLY_GATHER_RUN; i++)
          totals[i] = (Quad){0};
        gather_run(gather, plan.planes, sums + ((y + reach) * gather->pitch + x + reach + 1),
                   totals);
        finish_run(&plan, stamping.unit, &frame, plain, totals,
                   MIN(TALLY_GATHER_RUN, cells.width - x), cells.x + x, cells.y + y);
      }
}

static void gather_block(void *context, int task, TallyWorker *worker) {
  const TallySplatWork *work = context;
  const TallyRect cells = tally_block_of(work->frame.cells, TALLY_GATHER_COLUMNS,
                                         work->plan->gather.block_height, task);
  Quad *sums = tally_worker_scratch(worker, work->plan->gather.block_size);
  if (!sums)
    return;
  if (tally_splat_is_plain(&work->plan->splat))
    gather_cells(work, true, cells, sums);
  else
    gather_cells(work, false, cells, sums);
}
