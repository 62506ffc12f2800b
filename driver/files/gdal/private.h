/* What the module's files share. */
#pragma once

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "driver/files/gdal-module.h"

#include <cpl_string.h>
#include <gdal.h>

typedef void TallyDataset;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyDataset, GDALClose)

/* Sets the error from GDAL's last, and is FALSE. */
gboolean tally_gdal_fail(TallyErrorCode code, GError **error);

GDALDataType tally_gdal_type(TallySampleType type);

/* Once, before a later page is opened. */
void tally_gdal_install_pages(void);
GDALDatasetH tally_gdal_open_dataset(TallyGdalPage page, GDALAccess access);
TallySource *tally_gdal_open(TallyGdalPage page, TallyGdalReading reading, GError **error);
/* Takes the dataset over. NULL stands for one that failed to open. */
TallySource *tally_gdal_source_of(GDALDatasetH dataset, TallyGdalReading reading, GError **error);

/* Gives a result the input's georeferencing, moved to fit. `from` may be NULL. */
void tally_gdal_copy_location(const TallyTiffPlace *place, GDALDatasetH from, GDALDatasetH to);
void tally_gdal_copy_resolution(const TallyTiffPlace *place, GDALDatasetH from, GDALDatasetH to);
gboolean tally_gdal_is_located(TallyGdalPage page);

TallyGridMatch tally_gdal_compare_grids(TallyGdalPage map, TallyGdalPage input);
TallySource *tally_gdal_open_aligned(TallyGdalPage map, TallyGdalPage input,
                                     TallyGdalReading reading, GError **error);

TallySink *tally_gdal_create(const TallyTiffPlace *place, const TallyOutputInfo *info,
                             const char *plain, GError **error);
gboolean tally_gdal_finish(TallySink *sink, GError **error);
gboolean tally_gdal_compress(const char *plain, const char *path, int threads, GError **error);
gboolean tally_gdal_locate(const TallyTiffPlace *place, gboolean same_values, const double *nodata,
                           GError **error);
