/* An input's name may say more than its file: NETCDF:/vsizip/2020.zip/may.nc:rain. */
#pragma once

#include <glib.h>

typedef struct {
  char *file;   /* on disk: the zip, if there is one; and for a Zarr its top folder */
  char *member; /* in the zip, or "" for the zip as a whole; NULL if there is no zip */
  char *part;   /* a variable, table or array; or NULL */
} TallyRasterName;

/* A file that really has the whole name comes first. */
TallyRasterName tally_raster_name_parse(const char *text);
void tally_raster_name_clear(TallyRasterName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyRasterName, tally_raster_name_clear)

/* Whether it is a URL, or on one of GDAL's virtual file systems other than a local zip. */
gboolean tally_raster_name_is_remote(const TallyRasterName *name);

/* GDAL's name for a member of a zip, or with NULL just the file. */
char *tally_path_in_zip(const char *file, const char *member);

gboolean tally_is_zarr(const char *folder);
