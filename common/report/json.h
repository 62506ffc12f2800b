/* Records as JSON. */
#pragma once

#include "common/report/record.h"

/* One object on one line, with no line end. */
void tally_json_append_record(GString *out, const TallyRecord *record);
