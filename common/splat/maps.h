/* Maps and pictures as this family's stages take them. */
#pragma once

#include "common/job.h"
#include "common/splat/light.h"

/* Sets `map` to a float source of the image's size, or to NULL if the option is not set. With 1
 * band it is the stored grey value, with 2 the first two bands, and with 4 RGBA from 0 to 1. */
gboolean tally_open_map(const TallyJob *job, const TallyParam *param, int bands, TallySource **map,
                        GError **error);

/* The same for any source that already has the image's size. It is borrowed. */
TallySource *tally_float_map_new(TallySource *source, int bands);

/* The lowest and highest finite sample in any band. */
gboolean tally_survey_extremes(TallyJob *job, TallySource *source, float extremes[2],
                               GError **error);

/* The most light in any channel of the image, and at least 1. The dimmer, the finer the fixed
 * point. */
gboolean tally_survey_brightest(TallyJob *job, const TallyCoding *coding, double *brightest,
                                GError **error);

/* For a map that runs from black to white: an integer type's range, or 0 to 1. */
TallyMapScale tally_scale_of(const TallySource *stored);

/* Reads depth-range, invert-depth, focus and focus-at. */
gboolean tally_read_depth(TallyJob *job, TallySource *depth, const TallyParam *focus_param,
                          TallyMapScale *scale, float *focus, GError **error);

/* `tables` gets what the coding points to. */
gboolean tally_coding_init(TallyCoding *coding, GBytes **tables, const TallyJob *job,
                           GError **error);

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
