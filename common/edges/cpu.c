#include "common/edges/cpu.h"

#include "common/base/memory.h"
#include "common/edges/loops.h"
#include "common/edges/sites.h"
#include "common/engine/cpu.h"

/* Grows one word, and lists those of its neighbours up to `last` that may grow in turn. */
static void grow_word(const TallyEdgeWork *work, size_t at, size_t last, TallyList *waiting) {
  const TallyEdgePlan *plan = work->plan;
  const int word = (int)(at % plan->mask_pitch), y = (int)(at / plan->mask_pitch);
  const uint32_t grown = tally_grow_word(plan, work->strong, work->weak[at], word, y);
  if (grown == work->strong[at])
    return;
  work->strong[at] = grown;
  for (int row = MAX(y - 1, 0); row <= MIN(y + 1, plan->height - 1); row++)
    for (int column = MAX(word - 1, 0); column <= MIN(word + 1, plan->mask_pitch - 1); column++) {
      const size_t next = (size_t)row * plan->mask_pitch + column;
      if (next <= last && work->weak[next] != work->strong[next])
        tally_list_add(waiting, &next, 1);
    }
}

/* A flood over words, each looked at again only when a neighbour has grown. FALSE if memory is
 * short. */
static gboolean link_edges(const TallyEdgeWork *work) {
  g_auto(TallyList) waiting = TALLY_LIST_OF(size_t);
  for (size_t start = 0; start < tally_mask_words(work->plan); start++) {
    if (work->weak[start] != work->strong[start])
      grow_word(work, start, start, &waiting);
    while (waiting.count > 0)
      grow_word(work, ((const size_t *)waiting.items)[--waiting.count], start, &waiting);
  }
  return !waiting.failed;
}

static void place_sites(void *context, int band, TallyWorker *worker G_GNUC_UNUSED) {
  const TallyEdgeWork *work = context;
  const TallyEdgePlan *plan = work->plan;
  for (int y = band * TALLY_BAND_ROWS; y < MIN((band + 1) * TALLY_BAND_ROWS, plan->height); y++)
    for (int x = 0; x < plan->width; x += 32)
      for (uint32_t bits = work->strong[tally_word_at(plan, x, y)]; bits; bits &= bits - 1) {
        const TallySite site = tally_site_of(plan, (TallyGradients){work->blurred, work->strengths},
                                             work->strong, x + __builtin_ctz(bits), y);
        uint32_t *kept = &work->edges.sites[tally_pixel_at(plan, site.x, site.y)], seen = 0;
        while (seen < site.word && !__atomic_compare_exchange_n(kept, &seen, site.word, TRUE,
                                                                __ATOMIC_RELAXED, __ATOMIC_RELAXED))
          continue;
      }
}

static gboolean for_each_band(TallyEdgeWork *work, TallyTeam *team, TallyTask task) {
  return tally_parallel_for(team, tally_divide_up(work->plan->height, TALLY_BAND_ROWS), task, work);
}

static gboolean find_sites(TallyEdgeWork *work, const TallyEdgeLoops *loops, TallyTeam *team) {
  const TallyEdgePlan *plan = work->plan;
  const size_t pixels = tally_pixel_at(plan, 0, plan->height), words = tally_mask_words(plan);
  g_autofree uint16_t *planes = tally_allocate(2 * pixels, sizeof *planes, NULL);
  g_autofree uint32_t *masks = tally_allocate_zeros(2 * words, sizeof *masks, NULL);
  work->edges.sites = tally_allocate_zeros(pixels, sizeof(uint32_t), NULL);
  if (!tally_team_needs(team, planes && masks && work->edges.sites))
    return FALSE;
  work->blurred = planes;
  work->strengths = planes + pixels;
  work->weak = masks;
  work->strong = masks + words;
  if (!for_each_band(work, team, loops->smooth_band) ||
      !for_each_band(work, team, loops->measure_band))
    return FALSE;
  work->thresholds = tally_choose_thresholds(
      plan, tally_rank_strengths(plan, work->histogram, 0, TALLY_STRENGTH_BINS, 0));
  return for_each_band(work, team, loops->thin_band) && tally_team_needs(team, link_edges(work)) &&
         for_each_band(work, team, place_sites);
}

gboolean tally_find_edges(const TallyEdgePlan *plan, const void *pixels, const uint8_t *kept,
                          TallyTeam *team, TallyEdges *edges) {
  const TallyEdgeLoops *loops = TALLY_LOOPS(tally_edges_baseline, tally_edges_avx2);
  TallyEdgeWork work = {plan, pixels, kept,
                        .edges.mask =
                            tally_allocate(tally_mask_words(plan), sizeof(uint32_t), NULL)};
  g_mutex_init(&work.histogram_lock);
  const gboolean found = tally_team_needs(team, work.edges.mask != NULL) &&
                         (plan->kind != TALLY_EDGES_CANNY || find_sites(&work, loops, team)) &&
                         for_each_band(&work, team, loops->select_band);
  g_mutex_clear(&work.histogram_lock);
  *edges = work.edges;
  return found;
}

size_t tally_edge_bytes_per_pixel(const TallyEdgePlan *plan) {
  const size_t masks = 1, planes = 2 * sizeof(uint16_t), sites = sizeof(uint32_t);
  return plan->kind == TALLY_EDGES_CANNY ? masks + planes + sites : masks;
}

double tally_edge_nanoseconds_per_pixel(const TallyEdgePlan *plan) {
  return plan->kind == TALLY_EDGES_CANNY ? 18 : 1;
}
