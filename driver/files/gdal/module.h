/* Measured rasters, through GDAL. It is a module that is loaded only when needed, since that takes
 * longer than many jobs. */
#pragma once

#include "common/image.h"

typedef struct {
  const char *path;
  int page, pages;   /* from 0; later pages are appended */
  const char *input; /* the file whose georeferencing applies, or NULL */
  int input_directory;
  gboolean is_part; /* so it needs a place even if the input has none */
} TallyTiffPlace;

typedef struct {
  /* With `indices`, palettes and packed samples are read as stored. */
  TallySource *(*open)(const char *path, int directory, gboolean indices, GError **error);
  TallySink *(*create)(const TallyTiffPlace *place, const TallyOutputInfo *info, GError **error);
  /* Frees what `create` gave. Writing can still fail here. */
  gboolean (*finish)(TallySink *sink, GError **error);

  /* Georeferences a TIFF that something else wrote. */
  gboolean (*locate)(const TallyTiffPlace *place, const TallyOutputInfo *info, GError **error);

  /* Every file that a dataset reads, at any depth. */
  GStrv (*list_files)(const char *path);
} TallyGdal;

/* The module's one symbol. */
typedef const TallyGdal *(*TallyGdalEntry)(void);
