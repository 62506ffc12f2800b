#include "phone/apple.h"

gboolean tally_names_portrait_matte(const char *type) {
  return g_str_has_suffix(type, "portraiteffectsmatte");
}

/* Mattes are typed as depth too, and only their subtype tells. */
gboolean tally_apple_map_kind(const TallyXmp *xmp, TallyPhoneMap *kind) {
  const char *type = tally_xmp_text(xmp, TALLY_APPLE_XMP "AuxiliaryImageType");
  const char *subtype = tally_xmp_text(xmp, TALLY_APPLE_XMP "AuxiliaryImageSubType");
  const gboolean matte = tally_names_portrait_matte(type) || tally_names_portrait_matte(subtype);
  *kind = matte ? TALLY_PHONE_MATTE : TALLY_PHONE_DEPTH;
  return matte || (!*subtype && (g_str_equal(type, "disparity") || g_str_equal(type, "depth")));
}

TallyDepthCoding tally_apple_depth_coding(const TallyXmp *xmp) {
  /* The codes 'hdep' and 'fdep' are for metres; 'hdis' and 'fdis' are for their inverse. */
  enum { HALF_METRES = 0x68646570, FLOAT_METRES = 0x66646570 };
  const double format = tally_xmp_number(xmp, TALLY_APPLE_XMP "NativeFormat");
  if (format != HALF_METRES && format != FLOAT_METRES)
    return (TallyDepthCoding){0};
  return (TallyDepthCoding){TRUE, tally_xmp_number(xmp, TALLY_APPLE_XMP "FloatMinValue"),
                            tally_xmp_number(xmp, TALLY_APPLE_XMP "FloatMaxValue")};
}
