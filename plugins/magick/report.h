/* Hands a filter's report to ImageMagick. */
#pragma once

#include "plugins/magick/core.h"

/* Sets the properties tally:FIELD, and the artifacts tally:report and tally:draw. */
gboolean tally_magick_attach_records(Image *image, const TallyValue *records, size_t count,
                                     ExceptionInfo *exception);

void tally_magick_throw_warnings(const TallyValue *report, const Image *source,
                                 ExceptionInfo *exception);
