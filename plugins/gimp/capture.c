#include "plugins/gimp/capture.h"

/* Read from GIMP's own text of the metadata, so that the plug-ins need not link gexiv2. */
static double focal_length_of(TallyImage image) {
  static const char opening[] = "<tag name=\"Exif.Photo.FocalLengthIn35mmFilm\">";
  g_autoptr(GObject) metadata = (GObject *)gimp_image_get_metadata(image);
  g_autofree char *text = metadata ? gimp_metadata_serialize(GIMP_METADATA(metadata)) : NULL;
  const char *tag = text ? strstr(text, opening) : NULL;
  return tag ? g_ascii_strtod(tag + strlen(opening), NULL) : 0;
}

TallyCapture tally_capture_for(const TallyFilter *filter, TallyItem drawable) {
  TallyCapture capture = {0};
  if (filter->result != TALLY_OUTPUT_TRANSFORM)
    return capture;
  TallyImage image = gimp_item_get_image(drawable);
  gimp_image_get_resolution(image, &capture.resolution_x, &capture.resolution_y);
  capture.focal_length = focal_length_of(image);
  return capture;
}
