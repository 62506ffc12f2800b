/* What the module's files share. */
#pragma once

#include "common/error.h"
#include "common/i18n.h"
#include "driver/files/gdal/module.h"

#include <cpl_string.h>
#include <gdal.h>

/* Sets the error from GDAL's last, and is FALSE. */
gboolean tally_gdal_fail(TallyErrorCode code, GError **error);

GDALDataType tally_gdal_type(TallySampleType type);

/* `directory` is 0 for any format but TIFF. */
GDALDatasetH tally_gdal_open_dataset(const char *path, int directory, GDALAccess access);
TallySource *tally_gdal_open(const char *path, int directory, gboolean indices, GError **error);

/* Gives a result the input's georeferencing and resolution, moved and scaled to fit. */
void tally_gdal_copy_location(const TallyTiffPlace *place, const TallyOutputInfo *info,
                              GDALDatasetH to);

TallySink *tally_gdal_create(const TallyTiffPlace *place, const TallyOutputInfo *info,
                             GError **error);
gboolean tally_gdal_finish(TallySink *sink, GError **error);
gboolean tally_gdal_locate(const TallyTiffPlace *place, const TallyOutputInfo *info,
                           GError **error);
