#include "plugins/gimp/new-image.h"

#include <lcms2.h>

TallyImage tally_image_new_like(TallyImage other, int width, int height, GimpImageBaseType type) {
  TallyImage image =
      gimp_image_new_with_precision(width, height, type, gimp_image_get_precision(other));
  double across, down;
  gimp_image_undo_disable(image);
  if (gimp_image_get_resolution(other, &across, &down))
    gimp_image_set_resolution(image, across, down);
  gimp_image_set_unit(image, gimp_image_get_unit(other));
  return image;
}

/* sRGB's primaries with a grey profile's tone curve, for an anaglyph of a grey image. */
static GimpColorProfile *coloured(GimpColorProfile *grey) {
  const cmsToneCurve *curve =
      cmsReadTag(gimp_color_profile_get_lcms_profile(grey), cmsSigGrayTRCTag);
  if (!curve)
    return NULL;
  cmsHPROFILE made = cmsCreate_sRGBProfile();
  cmsMLU *description = cmsMLUalloc(NULL, 1);
  cmsMLUsetASCII(description, "en", "US", "sRGB primaries with the grey image's tone curve");
  cmsWriteTag(made, cmsSigProfileDescriptionTag, description);
  cmsWriteTag(made, cmsSigRedTRCTag, curve); /* green and blue are links to it */
  GimpColorProfile *profile = gimp_color_profile_new_from_lcms_profile(made, NULL);
  cmsMLUfree(description);
  cmsCloseProfile(made);
  return profile;
}

void tally_image_inherit(TallyImage image, TallyImage other) {
  GimpColorProfile *profile = gimp_image_get_color_profile(other);
  if (profile && gimp_color_profile_is_gray(profile) &&
      gimp_image_get_base_type(image) == GIMP_RGB) {
    GimpColorProfile *grey = profile;
    profile = coloured(grey);
    g_object_unref(grey);
  }
  if (profile)
    gimp_image_set_color_profile(image, profile);
  g_clear_object(&profile);
  GimpMetadata *metadata = gimp_image_get_metadata(other);
  if (metadata)
    gimp_image_set_metadata(image, metadata);
  g_clear_object(&metadata);
}
