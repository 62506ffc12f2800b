/* What --compression asks of a TIFF. */
#pragma once

typedef enum {
  TALLY_COMPRESSION_UNSTATED, /* a picture follows its input, and maps are not compressed */
  TALLY_COMPRESSION_NONE,
  TALLY_COMPRESSION_DEFLATE,
  TALLY_COMPRESSION_ZSTD,
} TallyCompression;
