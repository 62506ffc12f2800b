#pragma once

#include "common/options/filter.h"

extern const TallyFilter tally_straighten_filter;
