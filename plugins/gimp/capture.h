/* What an image says of how its picture was taken. */
#pragma once

#include "common/engine/job.h"
#include "plugins/gimp/gimp.h"

/* Only a transform has a use for it, so other filters are spared the reading of metadata. */
TallyCapture tally_capture_for(const TallyFilter *filter, TallyItem drawable);
