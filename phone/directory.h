/* The first directory of a block in TIFF's layout, as EXIF and the MPF index are. */
#pragma once

#include "phone/jpeg-walk.h"

typedef struct {
  TallySpan value;
  gboolean big_endian;
} TallyTagValue;

/* For a tag of bytes, shorts or longs. FALSE if it is missing, or does not lie within the block. */
gboolean tally_directory_find(TallySpan block, guint32 tag, TallyTagValue *found);
