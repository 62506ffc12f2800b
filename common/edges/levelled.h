/* Samples of any type and range, as a picture whose edges can be found. */
#pragma once

#include "common/edges/range.h"

/* Both are NULL where the job's own source and mask will do. */
typedef struct {
  TallySource *picture; /* 16-bit grey, with alpha if the source has it */
  TallySource *mask;    /* the given one, less the pixels that have no data */
} TallyLevelled;

/* `mask` may be NULL. Clear the result even if this fails. */
gboolean tally_level_samples(TallyJob *job, TallySource *source, TallySource *mask,
                             gboolean faint_too, TallyLevelled *levelled, GError **error);

void tally_levelled_clear(TallyLevelled *levelled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyLevelled, tally_levelled_clear)
