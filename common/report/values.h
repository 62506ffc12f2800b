/* Records as the trees that include/tally.h declares. */
#pragma once

#include "common/report/record.h"
#include "include/tally.h"

/* A list of the fields that JSON shows of each, in one block for g_free. */
TallyValue *tally_values_of(const TallyRecord *const *records, guint count, GError **error);

/* The same kind of block, holding a tree whose parts lie anywhere. */
TallyValue *tally_values_copy(const TallyValue *tree, GError **error);
