/* What the module's files share. */
#pragma once

#include "common/error.h"
#include "common/i18n.h"
#include "driver/gdal/module.h"

#include <cpl_string.h>
#include <gdal.h>

/* Sets the error from GDAL's last, and is FALSE. */
gboolean tally_gdal_fail(TallyErrorCode code, GError **error);

GDALDataType tally_gdal_type(TallySampleType type);

TallySource *tally_gdal_open(const char *path, int page, gboolean indices, int *pages,
                             GError **error);
GDALDatasetH tally_gdal_dataset(TallySource *source);

TallySink *tally_gdal_create(const TallyTiffPlace *place, const TallyOutputInfo *info,
                             GError **error);
gboolean tally_gdal_finish(TallySink *sink, GError **error);
