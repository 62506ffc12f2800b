/* EXIF, XMP and IPTC. They go from file to file, since GIMP rewrites or drops many on the way. */
#pragma once

#include "plugins/folders/original.h"
#include "plugins/gimp/gimp.h"

void tally_tags_init(void);

/* From 1 to 8, and 1 if the file does not say. */
int tally_tagged_orientation(const char *path);

/* Gives the original's tags to the JPEG, PNG, one-page TIFF or WebP of an upright image, without
 * those that describe the old pixels. */
gboolean tally_copy_tags(const TallyOriginal *original, TallyImage image, const char *path,
                         GError **error);

/* For formats that only GIMP can tag, which garbles the cameras' own notes. */
void tally_drop_maker_notes(TallyImage image);

/* Whether `copy` lacks the author, rights, camera, date, place or keywords that `image` has. */
gboolean tally_lost_tags(TallyImage image, TallyImage copy);
