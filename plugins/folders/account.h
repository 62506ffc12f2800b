/* What a run over a folder has to say of the pages that it measured. */
#pragma once

#include "common/options/options.h"

typedef struct TallyAccount TallyAccount;

/* If the options name a format, it keeps a report for the folder of results, and fails if that
 * file's name is taken. */
TallyAccount *tally_account_new(const TallyOptions *options, const char *folder, GError **error);
void tally_account_free(TallyAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyAccount, tally_account_free)

/* Takes the TallyRecord of the next page of the file in hand. */
void tally_account_add_page(TallyAccount *account, GPtrArray *records);

/* The file's pages count only if it has a result. Otherwise `failure` says why not. */
void tally_account_end_file(TallyAccount *account, const char *name, const GError *failure);

/* Writes the report, and names the pages that were declined in one message. */
gboolean tally_account_publish(TallyAccount *account, GError **error);
