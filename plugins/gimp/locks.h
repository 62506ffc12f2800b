/* GIMP's locks, which reach an item from the groups around it and the layers within it. */
#pragma once

#include "plugins/gimp/gimp.h"

typedef enum {
  TALLY_LOCK_PIXELS = 1 << 0,
  TALLY_LOCK_POSITION = 1 << 1,
  TALLY_LOCK_ALPHA = 1 << 2,
  TALLY_LOCK_ANY = TALLY_LOCK_PIXELS | TALLY_LOCK_POSITION | TALLY_LOCK_ALPHA
} TallyLocks;

/* Fails, naming the lock and its holder, if one of `locks` covers the item or anything in it. */
gboolean tally_check_unlocked(TallyItem item, TallyLocks locks, GError **error);

/* For an image that Tally made or opened itself. */
void tally_unlock_image(TallyImage image);

/* The chained items that lie in no chained group. An array of TallyItem. */
GArray *tally_outermost_chained(TallyImage image);

/* Returns the items that were chained. */
GArray *tally_unchain_image(TallyImage image);
