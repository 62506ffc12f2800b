/* The depth map and the matte in the file that an image was opened from. */
#pragma once

#include "phone/photo.h"
#include "plugins/gimp/gimp.h"

/* GIMP 3 does not record the file of an image that a script has loaded. */
void tally_remember_photo(TallyImage image, const char *path);

/* Whether this value is "embedded" or a file's absolute path, for a parameter whose map a phone
 * stores. A layer of that name comes first. */
gboolean tally_names_embedded_map(const TallyParam *param, const char *name);

/* Whether the file has the parameter's map, and the drawable still has the photograph's size. It
 * decodes no pixels. */
gboolean tally_has_embedded_map(TallyItem drawable, const TallyParam *param);

/* The map in memory, at its own size, and turned as the drawable is. If the phone has blurred the
 * picture already, the first call says so. */
TallySource *tally_embedded_source_new(TallyItem drawable, const TallyParam *param,
                                       const char *name, GError **error);
