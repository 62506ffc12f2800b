/* A command's report, on standard output or in a file. An interrupted batch leaves in the file the
 * inputs that it finished. */
#pragma once

#include "common/report/report.h"
#include "driver/cli/command.h"

typedef struct TallyReporter TallyReporter;

TallyReporter *tally_reporter_new(const TallyCommand *command, GError **error);
void tally_reporter_free(TallyReporter *reporter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyReporter, tally_reporter_free)

/* Adds an input's TallyPageResults. One that the report cannot hold is given an error. */
gboolean tally_reporter_add(TallyReporter *reporter, const char *input, const GPtrArray *pages,
                            GError **error);

/* Writes what is left, and with `keep` puts the file in place. */
gboolean tally_reporter_finish(TallyReporter *reporter, gboolean keep, GError **error);
