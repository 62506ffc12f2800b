/* Copies that may cross to or from a GPU. */
#pragma once

#include "common/engine/job.h"

/* Puts part of a source at the top left of a sink that has a layout. */
gboolean tally_job_copy(TallyJob *job, TallySource *source, TallyRect rect, TallySink *sink,
                        GError **error);

/* Reads a source that may be on a GPU. It is for the few pixels that decide a plan. */
gboolean tally_job_read(TallyJob *job, TallySource *source, TallyRect rect, void *pixels,
                        GError **error);

/* The same as a source, for the job's own thread. It borrows both. NULL for NULL. */
TallySource *tally_job_host_source(TallyJob *job, TallySource *source);
