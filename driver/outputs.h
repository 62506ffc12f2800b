/* All the files that one input's results go to. */
#pragma once

#include "driver/cli/command.h"
#include "driver/files/output.h"

typedef struct TallyOutputs TallyOutputs;

/* Fails at once if one cannot be made. Borrows the command and `input`, which is a name. */
TallyOutputs *tally_outputs_new(const TallyCommand *command, const char *input, GError **error);
void tally_outputs_free(TallyOutputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyOutputs, tally_outputs_free)

/* Whether there is any but a report. */
gboolean tally_outputs_take_pictures(const TallyOutputs *outputs);

gboolean tally_outputs_begin_page(TallyOutputs *outputs, const TallyInput *input,
                                  const TallyJob *job, int page, GError **error);
TallySink *tally_outputs_open(TallyOutputs *outputs, const TallyOutputInfo *info, GError **error);
gboolean tally_outputs_end_page(TallyOutputs *outputs, const TallyJob *job, int page,
                                GError **error);

/* Puts them in place, once every page has ended. */
gboolean tally_outputs_commit(TallyOutputs *outputs, const TallyInput *input, GError **error);

/* Adds a line for each warning about writing that has not been given yet. */
void tally_outputs_take_warnings(TallyOutputs *outputs, GPtrArray *messages);
