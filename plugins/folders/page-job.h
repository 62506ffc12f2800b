/* Runs a filter on a page in this process, for its records. */
#pragma once

#include "common/engine/job.h"
#include "plugins/gimp/gimp.h"

/* An array of TallyRecord, or NULL if it fails. It makes no picture. */
GPtrArray *tally_page_records(TallyEngine *engine, const TallyOptions *options, TallyItem layer,
                              GError **error);
