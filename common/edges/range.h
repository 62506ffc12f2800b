/* Which stored values are black and white to the filters that look for edges. */
#pragma once

#include "common/engine/job.h"
#include "common/image/srgb.h"

typedef struct {
  double black, white, opaque; /* as stored */
  gboolean stretched;          /* they are not those of the sample type */
  gboolean has_gaps;           /* some pixels have no data, and should be filled */
} TallySampleRange;

/* Reads the luma of pixels with a colour meaning. */
typedef struct {
  TallyImageInfo image;
  TallyNodata nodata[3]; /* of red, green and blue */
} TallyLumaReader;

TallyLumaReader tally_luma_reader(const TallyImageInfo *image);

/* As stored, or NaN if the pixel has no data. */
TALLY_INLINE double tally_stored_luma(const TallyLumaReader *reader, const void *pixels,
                                      size_t index) {
  const TallyImageInfo *image = &reader->image;
  const int bands[] = {image->red, image->green, image->blue};
  const int colours = image->red == image->green ? 1 : 3;
  double samples[3];
  if (image->alpha_marks_data &&
      !(tally_load_sample(pixels, image->type, index * image->bands + image->alpha) > 0))
    return NAN;
  for (int i = 0; i < colours; i++) {
    samples[i] = tally_load_sample(pixels, image->type, index * image->bands + bands[i]);
    /* The largest floats mark gaps, whether the file says so or not. */
    if (!(fabs(samples[i]) < 1e38) || tally_is_nodata(reader->nodata[i], samples[i]))
      return NAN;
  }
  return colours == 1 ? samples[0] : tally_luma_of(samples[0], samples[1], samples[2]);
}

/* Samples that fill little of their type's range are stretched only if `faint_too`. */
gboolean tally_survey_range(TallyJob *job, TallySource *source, gboolean faint_too,
                            TallySampleRange *range, GError **error);
