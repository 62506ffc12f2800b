/* A source that turns a stored map into floats as it is read. */
#pragma once

#include "common/image/image.h"
#include "common/light/map-values.h"

typedef struct {
  TallySource source;
  TallySource *stored; /* borrowed */
  TallyMapFormat format;
  int threads;
} TallyFloatMap;

/* It has the size of `image`. Colours are decoded by `tone` unless that is NULL. */
TallySource *tally_float_map_new(TallySource *stored, TallyMapKind kind,
                                 const TallyImageInfo *image, const TallyTone *tone,
                                 TallyMapReading reading, int threads);

/* The stored pixels that part of the map is made from. */
TallyRect tally_stored_rect(const TallyMapFormat *format, TallyRect rect);
