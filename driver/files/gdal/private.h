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

/* Says which rasters there are, or with NULL none, when `wanted` is not one or is NULL. The name of
 * each comes after `start`. It is FALSE. */
gboolean tally_gdal_fail_to_choose(const GPtrArray *rasters, const char *wanted, const char *start,
                                   GError **error);

GDALDataType tally_gdal_type(TallySampleType type);

/* The short name of the file's driver, or "". */
const char *tally_gdal_format_of(const char *path);

/* Once, when the drivers have been registered. */
void tally_gdal_go_offline(void);
/* Makes the refusal GDAL's last error. */
void tally_gdal_refuse_remote(const char *name);
gboolean tally_netcdf_is_guarded(void);

char *tally_gdal_find_file(TallyRasterName *name, const char *file, GError **error);
TallyMemberKind tally_gdal_member_kind(const char *path);
gboolean tally_gdal_unpack(const char *path, const char *to, GError **error);
GStrv tally_gdal_list_files(const char *name);

/* What begins the name of a part of this file; NULL if its format has no parts. */
const char *tally_gdal_part_prefix(const char *path);
char *tally_gdal_choose_part(const TallyRasterName *name, const char *path, GError **error);
/* With a band for each slice. */
GDALDatasetH tally_gdal_open_zarr_array(const char *text);

/* Once, before a later page is opened. */
void tally_gdal_install_pages(void);
char *tally_gdal_page_name(TallyGdalPage page);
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
