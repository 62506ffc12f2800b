/* The `hough` stage on CPU threads: bands of rows for the edges, then groups of angles for the
 * votes. */
#include "common/lines/cpu.h"

#include "common/base/system.h"
#include "common/engine/cpu.h"
#include "common/lines/picking.h"

/* Points are listed stripe by stripe, so that the cells they vote for stay in the cache. */
enum { STRIPE_COLUMNS = 1024 };

/* A flood over words, each looked at again only when a neighbour has grown. */
static void link_edges(const TallyHoughWork *work) {
  const TallyEdgePlan *plan = &work->hough->edges;
  g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(size_t));
  for (size_t start = 0; start < tally_mask_words(plan); start++) {
    if (work->weak[start] != work->strong[start])
      g_array_append_val(waiting, start);
    while (waiting->len > 0) {
      const size_t at = g_array_index(waiting, size_t, --waiting->len);
      const int word = (int)(at % plan->mask_pitch), y = (int)(at / plan->mask_pitch);
      const uint32_t grown = tally_grow_word(plan, work->strong, work->weak[at], word, y);
      if (grown == work->strong[at])
        continue;
      work->strong[at] = grown;
      for (int row = MAX(y - 1, 0); row <= MIN(y + 1, plan->height - 1); row++)
        for (int column = MAX(word - 1, 0); column <= MIN(word + 1, plan->mask_pitch - 1);
             column++) {
          const size_t next = (size_t)row * plan->mask_pitch + column;
          if (next <= start && work->weak[next] != work->strong[next])
            g_array_append_val(waiting, next);
        }
    }
  }
}

static void place_sites(void *context, int band, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyHoughWork *work = context;
  const TallyEdgePlan *plan = &work->hough->edges;
  for (int y = band * TALLY_BAND_ROWS; y < MIN((band + 1) * TALLY_BAND_ROWS, plan->height); y++)
    for (int x = 0; x < plan->width; x += 32)
      for (uint32_t bits = work->strong[tally_word_at(plan, x, y)]; bits; bits &= bits - 1) {
        const TallySite site = tally_site_of(plan, (TallyGradients){work->blurred, work->strengths},
                                             work->strong, x + __builtin_ctz(bits), y);
        uint32_t *kept = &work->sites[tally_pixel_at(plan, site.x, site.y)], seen = 0;
        while (seen < site.word && !__atomic_compare_exchange_n(kept, &seen, site.word, TRUE,
                                                                __ATOMIC_RELAXED, __ATOMIC_RELAXED))
          continue;
      }
}

static void find_sites(TallyHoughWork *work, TallyTeam *team) {
  const TallyEdgePlan *plan = &work->hough->edges;
  const size_t pixels = tally_pixel_at(plan, 0, plan->height);
  const int bands = tally_divide_up(plan->height, TALLY_BAND_ROWS);
  g_autofree uint16_t *planes =
      tally_with_huge_pages(g_new(uint16_t, 2 * pixels), 2 * sizeof(uint16_t) * pixels);
  g_autofree uint32_t *masks = g_new0(uint32_t, 2 * tally_mask_words(plan));
  work->blurred = planes;
  work->strengths = planes + pixels;
  work->weak = masks;
  work->strong = masks + tally_mask_words(plan);
  tally_parallel_for(team, bands, TALLY_LOOPS(tally_lines_baseline, tally_lines_avx2)->smooth_band,
                     work);
  tally_parallel_for(team, bands, TALLY_LOOPS(tally_lines_baseline, tally_lines_avx2)->measure_band,
                     work);
  work->thresholds = tally_choose_thresholds(
      plan, tally_rank_strengths(plan, work->histogram, 0, TALLY_STRENGTH_BINS, 0));
  tally_parallel_for(team, bands, TALLY_LOOPS(tally_lines_baseline, tally_lines_avx2)->thin_band,
                     work);
  link_edges(work);
  tally_parallel_for(team, bands, place_sites, work);
}

/* Counts the points of each orientation in `next`, or with `points` puts each at its next place. */
static void deal_points(const TallyHoughWork *work, size_t *next, TallyPoint *points) {
  const TallyEdgePlan *plan = &work->hough->edges;
  for (int left = 0; left < plan->width; left += STRIPE_COLUMNS)
    for (int y = 0; y < plan->height; y++)
      for (int x = left; x < MIN(left + STRIPE_COLUMNS, plan->width); x += 32)
        for (uint32_t bits = work->mask[tally_word_at(plan, x, y)]; bits; bits &= bits - 1) {
          const TallyPoint point = tally_point(plan, work->sites, x + __builtin_ctz(bits), y);
          const size_t place = next[point.x_and_orientation >> 24]++;
          if (points)
            points[place] = point;
        }
}

/* Sorted by orientation, so that an angle visits only the points that vote for it. */
static TallyPoint *list_points(TallyHoughWork *work) {
  size_t next[TALLY_ORIENTATIONS] = {0};
  deal_points(work, next, NULL);
  for (int i = 0; i < TALLY_ORIENTATIONS; i++) {
    work->starts[i + 1] = work->starts[i] + next[i];
    next[i] = work->starts[i];
  }
  TallyPoint *points = g_new(TallyPoint, work->starts[TALLY_ORIENTATIONS] + 1);
  deal_points(work, next, points);
  return points;
}

static void find_peaks(void *context, int angle, TallyWorker *worker G_GNUC_UNUSED) {
  TallyHoughWork *work = context;
  const TallyHough *hough = work->hough;
  const TallyAngle *at = &hough->angles[angle];
  const uint32_t *column = work->accumulator + tally_cell_at(hough, angle, 0),
                 least = tally_least_votes(hough);
  for (int row = at->first_row; row < at->first_row + at->rows; row++) {
    TallyPeak peak;
    if (column[row] < least || !tally_find_peak(hough, work->accumulator, angle, row, &peak))
      continue;
    g_mutex_lock(&work->peaks_lock);
    g_array_append_val(work->peaks, peak);
    g_mutex_unlock(&work->peaks_lock);
  }
}

void tally_hough_tuned(const void *plan, const TallyTile *tile, TallyTeam *team) {
  const TallyHough *hough = &((const TallyHoughPlan *)plan)->hough;
  const TallyEdgePlan *edges = &hough->edges;
  g_autofree uint32_t *sites =
      edges->kind == TALLY_EDGES_CANNY ? g_new0(uint32_t, tally_rect_area(tile->pixels)) : NULL;
  g_autofree uint32_t *mask = g_new0(uint32_t, tally_mask_words(edges));
  g_autofree uint32_t *accumulator = g_new0(uint32_t, tally_cell_at(hough, hough->angle_count, 0));
  g_autoptr(GArray) peaks = g_array_new(FALSE, FALSE, sizeof(TallyPeak));
  TallyHoughWork work = {hough,          tile->inputs[0], tile->inputs[1],
                         .sites = sites, .mask = mask,    .accumulator = accumulator,
                         .peaks = peaks};
  g_mutex_init(&work.peaks_lock);
  if (tally_with_huge_pages(sites, sizeof *sites * tally_rect_area(tile->pixels)))
    find_sites(&work, team);
  tally_parallel_for(team, tally_divide_up(edges->height, TALLY_BAND_ROWS),
                     TALLY_LOOPS(tally_lines_baseline, tally_lines_avx2)->select_band, &work);
  work.points = list_points(&work);
  tally_parallel_for(team, tally_divide_up(hough->angle_count, TALLY_ANGLES_AT_ONCE),
                     TALLY_LOOPS(tally_lines_baseline, tally_lines_avx2)->vote_angles, &work);
  g_free(work.points);
  tally_parallel_for(team, hough->max_lines > 0 ? hough->angle_count : 0, find_peaks, &work);
  g_mutex_clear(&work.peaks_lock);
  tally_pick_lines(plan, (TallyVoters){mask, sites}, accumulator, peaks, tile->result);
}
