#include "common/depth/recipes.h"

enum { ROUNDS = TALLY_MOST_ROUNDS - 1, WIDE_ROUNDS = 3 };
enum { LONGEST_REACH = 24 };                /* in cells */
enum { SHORT_REACH = 3, WIDEST_CELL = 32 }; /* in pixels */

typedef struct {
  int most_cells;         /* which bounds a plan's memory and time */
  int cells_in_reach;     /* more would cost time and gain little */
  float spacings[ROUNDS]; /* as shares of the reach; 0 leaves a round out */
  TallyRound wide, fine;
} Recipe;

/* Tuned on the Middlebury motorcycle, and by eye on phone portraits. */
static const Recipe recipes[] = {
    [TALLY_ROUGH_COARSE] =
        {.most_cells = 3200000,
         .cells_in_reach = 8,
         .spacings = {0.45F, 0.45F, 0.45F, 0.25F, 0.125F},
         .wide = {.luma = 1, .chroma = 1, .value = 0.8F, .caution = 40, .restoring = 1.3F},
         .fine = {.luma = 0.4F, .chroma = 0.7F, .value = 0.8F, .caution = 20, .restoring = 0.4F}},
    [TALLY_ROUGH_SOFT] = {.most_cells = 3200000,
                          .cells_in_reach = 12,
                          .spacings = {0.375F, 0.375F, 0.375F, 0.25F, 0.125F},
                          .wide = {.luma = 1.5F, .chroma = 1.5F, .value = 0.15F, .caution = 30},
                          .fine = {.luma = 0.6F, .chroma = 1.5F, .value = 1, .caution = 30}},
    [TALLY_ROUGH_MASK] = {.most_cells = 3200000,
                          .cells_in_reach = 12,
                          .spacings = {0.5F, 0.5F, 0.375F, 0.25F, 0.125F},
                          .wide = {.luma = 1.25F, .chroma = 2, .caution = 3, .hardening = 0.5F},
                          .fine = {.luma = 2, .chroma = 2, .caution = 3, .hardening = 0.5F}},
    [TALLY_ROUGH_SPREAD] = {.most_cells = 1000000,
                            .cells_in_reach = 12,
                            .spacings = {0.5F, 0.5F, 0, 0.375F, 0.125F},
                            .wide = {.luma = 1.5F, .chroma = 1.5F, .caution = 3},
                            .fine = {.luma = 1.5F, .chroma = 1.5F, .value = 0.3F, .caution = 3}},
};

int tally_cell_size_for(TallyRoughness roughness, const TallyImageInfo *image, double reach) {
  const Recipe *recipe = &recipes[roughness];
  /* A map of half the size would lose its detail in larger cells, and it takes few rounds. */
  const int most_cells = reach < SHORT_REACH ? 2 * recipe->most_cells : recipe->most_cells;
  int size = (int)CLAMP(reach / recipe->cells_in_reach, 1, WIDEST_CELL);
  while ((int64_t)tally_divide_up(image->width, size) * tally_divide_up(image->height, size) >
         most_cells)
    size++;
  return size;
}

TallyRefining tally_rounds_for(TallyRoughness roughness, double reach) {
  const Recipe *recipe = &recipes[roughness];
  TallyRefining plan = {0};
  for (int i = 0; i < ROUNDS; i++) {
    TallyRound round = i < WIDE_ROUNDS ? recipe->wide : recipe->fine;
    round.spacing = (int)(recipe->spacings[i] * MIN(reach, LONGEST_REACH) + 0.5);
    if (round.spacing > 0)
      plan.rounds[plan.count++] = round;
  }
  if (plan.count == 0)
    return plan;
  /* Values on a slope that has not been sharpened yet say nothing about which side they are on. */
  plan.rounds[0].value = 0;
  /* Taps with gaps between them leave a pattern, and so does restoring. */
  if (plan.rounds[plan.count - 1].spacing > 1) {
    plan.rounds[plan.count] = recipe->fine;
    plan.rounds[plan.count++].spacing = 1;
  }
  plan.rounds[plan.count - 1].restoring = 0;
  return plan;
}

gboolean tally_suits_blocks(double cells) {
  return cells >= 2 && cells <= LONGEST_REACH;
}
