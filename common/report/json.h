/* Records and values as JSON. */
#pragma once

#include "common/report/values.h"

/* One line, with no line end. NULL if memory is short. */
char *tally_json_of(const TallyValue *value);

/* One object, likewise. For programs: it ends them if memory is short. */
void tally_json_append_record(GString *out, const TallyRecord *record);
