/* A job's maps, as floats. */
#pragma once

#include "common/engine/job.h"
#include "common/light/map-values.h"
#include "common/light/sampling.h"

/* Whether the map of an option that is set has a shape and bands that suit. */
gboolean tally_check_map(const TallyJob *job, const TallyParam *param, TallyMapKind kind,
                         GError **error);

/* Sets `map` to a float source of the image's size, or to NULL if the option is not set. */
gboolean tally_open_map(const TallyJob *job, const TallyParam *param, TallyMapKind kind,
                        TallySource **map, GError **error);

/* Any source as floats, stretched to a size. It is borrowed. */
TallySource *tally_map_as_floats(const TallyJob *job, TallySource *stored, TallyMapKind kind,
                                 const TallyImageInfo *size);

/* The same for a map of values that is not read in the usual way. */
TallySource *tally_map_read_as(const TallyJob *job, TallySource *stored, const TallyImageInfo *size,
                               TallyMapReading reading);

/* How to decode what an RGBA map gives. Any tone but sRGB's is applied as it is read. */
TallyCoding tally_light_map_coding(const TallyJob *job, const TallyImageInfo *stored);

/* For a map that is read as RGBA. The message names its option. */
gboolean tally_check_map_holds_light(const TallyParam *param, const TallyImageInfo *info,
                                     GError **error);

/* For a map that runs from black to white: an integer type's range, or 0 to 1. */
TallyMapScale tally_scale_of(const TallySource *stored);

/* From black to white. */
double tally_span_of(TallySampleType type);
