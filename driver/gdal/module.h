/* Measured rasters, through GDAL. It is a module that is loaded only when needed, since that takes
 * longer than many jobs. */
#pragma once

#include "common/image.h"

typedef struct {
  const char *path;
  int page, pages;         /* from 0; later pages are appended */
  TallySource *located_by; /* a source from `open` whose georeferencing applies, or NULL */
} TallyTiffPlace;

typedef struct {
  /* With `indices`, palettes and packed samples are read as stored. */
  TallySource *(*open)(const char *path, int page, gboolean indices, int *pages, GError **error);
  TallySink *(*create)(const TallyTiffPlace *place, const TallyOutputInfo *info, GError **error);
  /* Frees what `create` gave. Writing can still fail here. */
  gboolean (*finish)(TallySink *sink, GError **error);

} TallyGdal;

/* The module's one symbol. */
typedef const TallyGdal *(*TallyGdalEntry)(void);
