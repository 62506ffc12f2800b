#include "driver/files/capture.h"

#include "driver/files/picture-source.h"
#include "driver/files/tags.h"

static double focal_length_of(const TallyDecoded *decoded) {
  const char *text;
  /* libvips reads the EXIF of formats that Exiv2 may be built without, but not a TIFF's. */
  if (vips_image_get_typeof(decoded->image, "exif-ifd2-FocalLengthIn35mmFilm") &&
      vips_image_get_string(decoded->image, "exif-ifd2-FocalLengthIn35mmFilm", &text) == 0)
    return g_ascii_strtod(text, NULL);
  G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = tally_tags_lock();
  g_autoptr(GExiv2Metadata) tags =
      decoded->input->tiff_pages ? tally_tags_of_file(decoded->input->path) : NULL;
  return tags ? (double)gexiv2_metadata_try_get_tag_long(tags, "Exif.Photo.FocalLengthIn35mmFilm",
                                                         NULL)
              : 0;
}

TallyCapture tally_capture_of(const TallySource *source, gboolean with_lens) {
  const TallyDecoded *decoded = tally_picture_decoded(source);
  if (!decoded)
    return (TallyCapture){0};
  return (TallyCapture){vips_image_get_xres(decoded->image), vips_image_get_yres(decoded->image),
                        with_lens ? focal_length_of(decoded) : 0};
}
