/* Masks of any kind, as one byte a pixel. */
#pragma once

#include "common/engine/job.h"

/* It is 1 inside a rectangle where all of its parts keep a pixel, and else 0. */
typedef struct {
  TallySource source;
  TallySource *parts[2]; /* borrowed; each may be NULL */
  TallyRect within;
} TallyMaskSource;

/* Of the image's size, and on its device. */
TallySource *tally_mask_source_new(const TallySource *image, TallySource *first,
                                   TallySource *second, TallyRect within);

/* Sets `mask` to a source of what both the `mask` option and the selection keep, or to NULL if the
 * job has neither. */
gboolean tally_job_open_mask(const TallyJob *job, TallySource **mask, GError **error);

/* What `mask`, which may be NULL, keeps of the job's region. NULL if nothing is left out. */
TallySource *tally_job_region_mask(const TallyJob *job, TallySource *mask);
