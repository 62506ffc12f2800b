/* How the filters that paint code their pictures, and where their tiles go. */
#pragma once

#include "common/engine/job.h"
#include "common/image/light.h"

/* Signed samples have no black or white, so nothing would bound their light. */
gboolean tally_check_holds_light(const TallyImageInfo *image, GError **error);
/* With no tables, which is enough for floats. */
TallyCoding tally_coding_of(const TallyImageInfo *image, const TallyOptions *options);
/* For the job's source. The job's plan owns the tables. */
gboolean tally_coding_init(TallyCoding *coding, const TallyJob *job, GError **error);

/* The plan's one output, of `views` pictures side by side. */
void tally_declare_picture(TallyJob *job, const TallyCoding *coding, int views);

/* Opens it and adds the job's record. The stage gets the job's region, the plan's halo, and the
 * first view as its output. */
gboolean tally_open_picture(TallyJob *job, TallyStage *stage, GError **error);
