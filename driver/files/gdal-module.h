/* Measured rasters, through GDAL. It is a module that is loaded only when needed, since that takes
 * longer than many jobs. */
#pragma once

#include "common/image/image.h"
#include "driver/files/compression.h"
#include "driver/files/raster-name.h"

typedef struct {
  const char *path;   /* absolute, or what `choose_part` gave */
  uint64_t directory; /* the offset of a TIFF's later page, or 0 */
} TallyGdalPage;

typedef enum {
  TALLY_GDAL_COLOURS,
  TALLY_GDAL_INDICES, /* palettes and packed samples as stored */
  TALLY_GDAL_PICTURE, /* colours, with alpha for nodata; `nodata` says what that stands for */
} TallyGdalReading;

typedef enum { TALLY_SAME_GRID, TALLY_OTHER_GRID, TALLY_UNKNOWN_GRID } TallyGridMatch;

/* What a copy of one member of a zip would hold of its raster. */
typedef enum {
  TALLY_MEMBER_ALONE,            /* everything */
  TALLY_MEMBER_WITH_SIDE_FILES,  /* the pixels */
  TALLY_MEMBER_OF_SEVERAL_FILES, /* too little to be read */
} TallyMemberKind;

/* A TIFF of one page, and where it lies. */
typedef struct {
  const char *path;
  int pages;           /* that the file will come to hold */
  TallyGdalPage input; /* whose georeferencing applies, unless its path is NULL */
  double to_input[6];  /* a geotransform from the result's pixels to the input's */
  gboolean is_part;    /* so it needs a place even if the input has none */
  double dpi;          /* of an input that was rendered, or 0 */
  TallyCompression compression;
  GPtrArray *warnings;
} TallyTiffPlace;

typedef struct {
  gboolean (*knows)(const char *path);

  /* GDAL's path for the file that has the pixels: a zip's member, or an ENVI header's data. `file`
   * is where the name's own is. If a zip has one raster, that becomes the name's member. */
  char *(*find_file)(TallyRasterName *name, const char *file, GError **error);
  TallyMemberKind (*member_kind)(const char *path);
  gboolean (*unpack)(const char *path, const char *to, GError **error);
  /* GDAL's name for the name's part of the file at `path`, or for its only raster. */
  char *(*choose_part)(const TallyRasterName *name, const char *path, GError **error);

  TallySource *(*open)(TallyGdalPage page, TallyGdalReading reading, GError **error);

  gboolean (*is_located)(TallyGdalPage page);
  TallyGridMatch (*compare_grids)(TallyGdalPage map, TallyGdalPage input);
  /* The map on the input's grid. Beyond its edge there is nodata, or else 0. */
  TallySource *(*open_aligned)(TallyGdalPage map, TallyGdalPage input, TallyGdalReading reading,
                               GError **error);

  /* A compressed block has no place until those before it are known. So the blocks of a compressed
   * page go to the file `plain`, which is otherwise NULL, and `compress` brings them over. */
  TallySink *(*create)(const TallyTiffPlace *place, const TallyOutputInfo *info, const char *plain,
                       GError **error);
  /* Frees what `create` gave. Writing can still fail here. */
  gboolean (*finish)(TallySink *sink, GError **error);
  gboolean (*compress)(const char *plain, const char *path, int threads, GError **error);

  /* Georeferences a TIFF that something else wrote. With `same_values` it also gets the input's
   * units and descriptions, and `nodata` unless that is NULL. */
  gboolean (*locate)(const TallyTiffPlace *place, gboolean same_values, const double *nodata,
                     GError **error);

  /* Every file on disk that a dataset reads, at any depth, but for side files. */
  GStrv (*list_files)(const char *name);
} TallyGdal;

/* The module's one symbol. */
typedef const TallyGdal *(*TallyGdalEntry)(void);
