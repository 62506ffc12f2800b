/* Samples of any type and range, as a picture whose edges can be found. */
#pragma once

#include "common/edges/range.h"

typedef struct {
  TallySource
      *picture; /* the job's own if that will do; else 16-bit grey, with alpha if it has that */
  TallySource *mask;  /* the job's, less the pixels that have no data; or NULL */
  GPtrArray *sources; /* that were made for these two */
} TallyLevelled;

/* Of a job that is planning, whose source is grey or RGB. Clear the result even if this fails. */
gboolean tally_level_samples(TallyJob *job, gboolean faint_too, TallyLevelled *levelled,
                             GError **error);
void tally_levelled_clear(TallyLevelled *levelled);

/* For a source on a GPU, the picture and the mask are worked out there whenever they are read. */
typedef struct {
  TallySource source;
  TallySource *stored, *mask; /* the job's; the mask may be NULL */
  TallyLumaReader reader;
  TallySampleRange range;
} TallyLevelledSource;
