#include "driver/files/profiles.h"

#include "colour/tone.h"
#include "common/base/i18n.h"

#include <lcms2.h>
#include <math.h>

typedef void Profile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, cmsCloseProfile)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cmsToneCurve, cmsFreeToneCurve)

static const TallyPrimaries srgb_primaries = {{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06}};

static gboolean is_grey(VipsImage *image) {
  return vips_image_get_bands(image) < 3;
}

static Profile *profile_of(VipsImage *image) {
  size_t size;
  const void *bytes = tally_vips_blob(image, VIPS_META_ICC_NAME, &size);
  return bytes ? cmsOpenProfileFromMem(bytes, (cmsUInt32Number)size) : NULL;
}

static void attach(VipsImage *image, Profile *profile, const char *name) {
  cmsUInt32Number size = 0;
  vips_image_remove(image, VIPS_META_ICC_NAME);
  if (!profile)
    return;
  cmsMLU *description = cmsMLUalloc(NULL, 1);
  cmsMLUsetASCII(description, "en", "US", name);
  cmsWriteTag(profile, cmsSigProfileDescriptionTag, description);
  cmsMLUfree(description);
  if (!cmsSaveProfileToMem(profile, NULL, &size))
    return;
  g_autofree cmsICCHeader *header = g_malloc(size);
  cmsSaveProfileToMem(profile, header, &size);
  /* Or the result would hold the time of day. */
  header->date =
      (cmsDateTimeNumber){GUINT16_TO_BE(2000), GUINT16_TO_BE(1), GUINT16_TO_BE(1), 0, 0, 0};
  header->profileID = (cmsProfileID){0};
  vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, header, size);
}

/* A gamma of 0 is sRGB's curve. */
static cmsToneCurve *curve_new(double gamma) {
  static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  return gamma > 0 ? cmsBuildGamma(NULL, gamma) : cmsBuildParametricToneCurve(NULL, 4, srgb);
}

static Profile *profile_new(gboolean grey, const TallyPrimaries *primaries, cmsToneCurve *curve) {
  const double *xy = primaries->xy;
  const cmsCIExyYTRIPLE colours = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
  return grey ? cmsCreateGrayProfile(cmsD50_xyY(), curve)
              : cmsCreateRGBProfile(&(cmsCIExyY){xy[0], xy[1], 1}, &colours,
                                    (cmsToneCurve *[]){curve, curve, curve});
}

void tally_profile_from_gamma(VipsImage *image, double gamma, const TallyPrimaries *primaries) {
  gboolean srgb = gamma == 0;
  for (int i = 0; primaries && i < 8; i++)
    srgb &= fabs(primaries->xy[i] - srgb_primaries.xy[i]) < 0.001;
  if (srgb)
    return;
  g_autoptr(cmsToneCurve) curve = curve_new(gamma);
  g_autoptr(Profile) profile =
      profile_new(is_grey(image), primaries ? primaries : &srgb_primaries, curve);
  attach(image, profile, "As the original file stated");
}

gboolean tally_profile_from_codes(VipsImage *image, TallyColourCodes codes) {
  enum { BT_2020 = 9, DCI_P3 = 11, DISPLAY_P3 = 12 };
  enum { GAMMA_22 = 4, GAMMA_28 = 5, LINEAR = 8, PQ = 16, HLG = 18 };
  static const TallyPrimaries bt_2020 = {{0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}},
                              dci_p3 = {{0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}},
                              display_p3 = {{0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}};
  const TallyPrimaries *primaries = codes.primaries == BT_2020      ? &bt_2020
                                    : codes.primaries == DCI_P3     ? &dci_p3
                                    : codes.primaries == DISPLAY_P3 ? &display_p3
                                                                    : NULL;
  /* Viewers show the curves of television as sRGB's. */
  const double gamma = codes.transfer == GAMMA_22   ? 2.2
                       : codes.transfer == GAMMA_28 ? 2.8
                       : codes.transfer == LINEAR   ? 1
                                                    : 0;
  tally_profile_from_gamma(image, gamma, primaries);
  return codes.transfer != PQ && codes.transfer != HLG;
}

void tally_drop_unsuitable_profile(VipsImage *image) {
  g_autoptr(Profile) profile = profile_of(image);
  if (!profile || cmsGetColorSpace(profile) != (is_grey(image) ? cmsSigGrayData : cmsSigRgbData))
    vips_image_remove(image, VIPS_META_ICC_NAME);
}

void tally_encode_profile(VipsImage *original, VipsImage *image) {
  static const cmsTagSignature colorants[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                              cmsSigBlueColorantTag};
  g_autoptr(Profile) linear = profile_of(original);
  vips_image_remove(image, VIPS_META_ICC_NAME);
  if (!linear || is_grey(image) || !cmsIsMatrixShaper(linear))
    return;
  g_autoptr(Profile) encoded = cmsCreate_sRGBProfile();
  for (size_t i = 0; i < G_N_ELEMENTS(colorants); i++)
    cmsWriteTag(encoded, colorants[i], cmsReadTag(linear, colorants[i]));
  cmsWriteTag(encoded, cmsSigChromaticityTag, NULL);
  attach(image, encoded, "The original's primaries with the sRGB curve");
}

void tally_widen_grey_profile(VipsImage *image) {
  g_autoptr(Profile) grey = profile_of(image);
  cmsToneCurve *curve = grey ? cmsReadTag(grey, cmsSigGrayTRCTag) : NULL;
  g_autoptr(Profile) colour = curve ? profile_new(FALSE, &srgb_primaries, curve) : NULL;
  attach(image, colour, "sRGB primaries with the original's curve");
}

static cmsUInt32Number layout_of(VipsBandFormat format, gboolean grey) {
  return (grey ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) : COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3)) |
         BYTES_SH(vips_format_sizeof(format)) | FLOAT_SH(format == VIPS_FORMAT_FLOAT);
}

/* Floats with no profile are linear, and integers sRGB. */
static Profile *plain_profile(VipsBandFormat format, gboolean grey) {
  g_autoptr(cmsToneCurve) curve = curve_new(format == VIPS_FORMAT_FLOAT ? 1 : 0);
  return profile_new(grey, &srgb_primaries, curve);
}

static cmsHTRANSFORM transform_to_srgb(VipsImage *image, VipsBandFormat from, VipsBandFormat to) {
  const gboolean grey = is_grey(image);
  g_autoptr(Profile) own = profile_of(image);
  g_autoptr(Profile) assumed = plain_profile(from, grey);
  g_autoptr(Profile) srgb = plain_profile(to, grey);
  /* The fast paths are too coarse for the shadows of a linear picture. */
  return cmsCreateTransform(own ? own : assumed, layout_of(from, grey), srgb, layout_of(to, grey),
                            INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOCACHE | cmsFLAGS_NOOPTIMIZE);
}

gboolean tally_looks_like_srgb(VipsImage *image) {
  enum { SAMPLES = 12 };
  static const uint8_t probes[SAMPLES] = {200, 90, 60, 90, 190, 120, 40, 70, 220, 25, 25, 25};
  uint8_t shown[SAMPLES];
  if (!vips_image_get_typeof(image, VIPS_META_ICC_NAME))
    return TRUE;
  cmsHTRANSFORM transform = transform_to_srgb(image, VIPS_FORMAT_UCHAR, VIPS_FORMAT_UCHAR);
  if (!transform)
    return TRUE;
  cmsDoTransform(transform, probes, shown, is_grey(image) ? SAMPLES : SAMPLES / 3);
  cmsDeleteTransform(transform);
  for (int i = 0; i < SAMPLES; i++)
    if (abs(probes[i] - shown[i]) > 1)
      return FALSE;
  return TRUE;
}

void tally_describe_light(VipsImage *image, TallyImageInfo *info) {
  size_t size;
  const void *profile = tally_vips_blob(image, VIPS_META_ICC_NAME, &size);
  if (profile)
    tally_set_tone(info, profile, size);
}

static int convert_region(VipsRegion *out, void *sequence, void *image G_GNUC_UNUSED,
                          void *transform, gboolean *stop G_GNUC_UNUSED) {
  VipsRegion *in = sequence;
  const VipsRect *rect = &out->valid;
  if (vips_region_prepare(in, rect))
    return -1;
  for (int y = rect->top; y < VIPS_RECT_BOTTOM(rect); y++)
    cmsDoTransform(transform, VIPS_REGION_ADDR(in, rect->left, y),
                   VIPS_REGION_ADDR(out, rect->left, y), rect->width);
  return 0;
}

/* libvips's own transform takes no floats, and makes grey RGB. */
gboolean tally_convert_to_srgb(VipsImage **image, VipsBandFormat format) {
  cmsHTRANSFORM transform = transform_to_srgb(*image, vips_image_get_format(*image), format);
  if (!transform) {
    vips_error(NULL, "%s", _("Its colour profile cannot be applied"));
    return FALSE;
  }
  VipsImage *in = *image, *out = *image = vips_image_new();
  g_object_set_data_full(G_OBJECT(out), "transform", transform, cmsDeleteTransform);
  g_object_set_data_full(G_OBJECT(out), "input", in, g_object_unref);
  if (vips_image_pipelinev(out, VIPS_DEMAND_STYLE_THINSTRIP, in, NULL))
    return FALSE;
  out->BandFmt = format;
  out->Type = tally_vips_interpretation(format, !is_grey(in));
  vips_image_remove(out, VIPS_META_ICC_NAME);
  return vips_image_generate(out, vips_start_one, convert_region, vips_stop_one, in, transform) ==
         0;
}
