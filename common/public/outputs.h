/* Describes what a plan can write. */
#pragma once

#include "common/engine/job.h"
#include "include/tally.h"

TallyValue *tally_describe_outputs(const TallyJob *planned, TallyRect region, GError **error);
