/* What a TallyContext holds. */
#pragma once

#include "common/engine/engine.h"
#include "common/options/options.h"
#include "include/tally.h"

/* Plans and held arrays keep their context open, until they call tally_context_close(). */
TallyContext *tally_context_share(TallyContext *context);

TallyEngine *tally_context_engine(const TallyContext *context);

/* A filter's default options, to change and free. */
TallyOptions *tally_context_options(const TallyContext *context, const TallyFilter *filter);
