/* How this family's pictures are coded, and where its tiles go. */
#pragma once

#include "common/engine/job.h"
#include "common/image/light.h"

/* Signed samples have no black or white, so nothing would bound their light. */
gboolean tally_check_holds_light(const TallyImageInfo *image, GError **error);
/* With no tables, which is enough for floats. */
TallyCoding tally_coding_of(const TallyImageInfo *image, const TallyOptions *options);
/* For the job's source. The job owns the tables. */
gboolean tally_coding_init(TallyCoding *coding, const TallyJob *job, GError **error);

TallyFrame tally_tile_frame(const TallyTile *tile);

/* Where a stage's tiles go in the output, and which of their bands. */
typedef struct {
  TallySink *sink;
  int x, y; /* of the output's corner, in the image */
  int bands, first_band, band_count;
  size_t sample_size;
} TallyPictureCollector;

/* Opens an output of the job's region, `copies` times as wide, and adds the job's record. */
gboolean tally_open_picture(TallyJob *job, const TallyCoding *coding, int copies,
                            TallyPictureCollector *collector, GError **error);
gboolean tally_collect_picture(void *collector, const TallyTile *tile, GError **error);
