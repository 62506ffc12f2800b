/* A caller's TallyControl, applied to a job for the length of a call. */
#pragma once

#include "common/engine/job.h"
#include "common/public/arrays.h"

typedef struct {
  TallyControl given;
  TallyJob *job;
  int cancelled;
  double fraction;
} TallyOversight;

/* It becomes the context of the job's front end, until it ends. End it even if this fails. */
gboolean tally_oversight_begin(TallyOversight *oversight, const TallyControl *control,
                               TallyJob *job, GError **error);
void tally_oversight_end(TallyOversight *oversight);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyOversight, tally_oversight_end)

/* Notes that the job has this array. Fails if it is on another GPU than the rest, or if the
 * `device` option names somewhere else. */
gboolean tally_job_place(TallyJob *job, const TallyCheckedArray *array, const char *name,
                         GError **error);
