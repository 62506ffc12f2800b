/* The two libraries that read and write files. */
#pragma once

#include "common/base/error.h"
#include "driver/files/gdal-module.h"

#include <vips/vips.h>

#if VIPS_MAJOR_VERSION == 8 && VIPS_MINOR_VERSION < 15
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VipsImage, g_object_unref)
#endif

gboolean tally_vips_start(int threads, GError **error);

#define TALLY_MM_PER_INCH 25.4

#define tally_add_warning(warnings, ...) g_ptr_array_add(warnings, g_strdup_printf(__VA_ARGS__))

/* Runs a loader with these names and values, up to a NULL. It fails as libvips does. */
VipsImage *tally_vips_load(const char *loader, const char *first_name, ...) G_GNUC_NULL_TERMINATED;

/* Replaces the image by the result of an operation that takes only it. After "copy", its header may
 * be changed. */
gboolean tally_vips_apply(const char *operation, VipsImage **image);

/* NULL if the image has no such field. */
const void *tally_vips_blob(VipsImage *image, const char *field, size_t *size);

/* libvips takes the image's orientation and resolution from it. */
void tally_vips_set_exif(VipsImage *image, GBytes *exif);

VipsBandFormat tally_vips_format(TallySampleType type);
VipsInterpretation tally_vips_interpretation(VipsBandFormat format, gboolean colour);

/* Text from a field with no stated character set. */
char *tally_utf8_or_latin1(const char *text);

/* Sets the error from libvips's own, and is FALSE. */
gboolean tally_vips_fail(TallyErrorCode code, GError **error);

/* Whether a loader or saver is for this format. Builds differ: PNG may be saved by "…SaveSpngFile".
 */
gboolean tally_vips_handles(const char *operation, const char *format);

/* Loads the module the first time. */
const TallyGdal *tally_gdal(GError **error);

/* Whether the module is there, and has a driver for the file. */
gboolean tally_gdal_knows(const char *path);
