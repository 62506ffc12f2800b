/* What a PNG says about itself, and libvips garbles or leaves out. */
#pragma once

#include "driver/files/profiles.h"

typedef struct {
  gboolean bilevel, animated;
  gboolean packed; /* it has a palette, or fewer than 8 bits */
  gboolean has_profile, srgb, has_primaries, has_codes;
  double gamma; /* as stored, which is the exponent for encoding; or 0 */
  TallyPrimaries primaries;
  TallyColourCodes codes;
  GBytes *exif;     /* or NULL */
  GPtrArray *texts; /* keywords and their texts in turn, in UTF-8 */
} TallyPngFacts;

/* As far as the file can be read. Damage is left for the loader to report. */
TallyPngFacts *tally_png_facts_read(const char *path);
void tally_png_facts_free(TallyPngFacts *facts);
