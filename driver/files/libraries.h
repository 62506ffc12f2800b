/* The two libraries that read and write files. */
#pragma once

#include "common/error.h"
#include "driver/files/gdal/module.h"

#include <vips/vips.h>

#if VIPS_MAJOR_VERSION == 8 && VIPS_MINOR_VERSION < 15
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VipsImage, g_object_unref)
#endif

gboolean tally_vips_start(GError **error);

/* `page` is negative for a format that has none. It fails as libvips does. */
VipsImage *tally_vips_load(const char *loader, const char *path, int page);

/* Sets the error from libvips's own, and is FALSE. */
gboolean tally_vips_fail(TallyErrorCode code, GError **error);

/* Whether a loader or saver is for this format. Builds differ: PNG may be saved by "…SaveSpngFile".
 */
gboolean tally_vips_handles(const char *operation, const char *format);

/* Loads the module the first time. */
const TallyGdal *tally_gdal(GError **error);
