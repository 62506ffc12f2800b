/* What a file says of how its picture was taken. */
#pragma once

#include "common/engine/job.h"

/* The tags that give the lens take a while to read, so they are read only if asked for. */
TallyCapture tally_capture_of(const TallySource *source, gboolean with_lens);
