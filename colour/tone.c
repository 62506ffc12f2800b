#include "colour/tone.h"

#include "common/image/tone.h"

#include <lcms2.h>

#define TOLERANCE 0.001

typedef struct {
  int colours; /* 1 or 3; 0 for a profile of no use */
  gboolean linear;
  const TallyTone *tone;
} Reading;

/* The light of a ramp in one channel, or with TALLY_NO_BAND of a ramp of greys. */
static gboolean measure_curve(cmsHTRANSFORM to_xyz, int colours, int channel,
                              TallyToneCurve *curve) {
  g_autofree float *ramp = g_new(float, (size_t)colours *(TALLY_TONE_STEPS + 1));
  g_autofree cmsCIEXYZ *seen = g_new(cmsCIEXYZ, TALLY_TONE_STEPS + 1);
  for (int step = 0; step <= TALLY_TONE_STEPS; step++)
    for (int i = 0; i < colours; i++)
      ramp[step * colours + i] =
          channel == TALLY_NO_BAND || channel == i ? (float)step / TALLY_TONE_STEPS : 0;
  cmsDoTransform(to_xyz, ramp, seen, TALLY_TONE_STEPS + 1);
  /* A primary may have next to no luminance. */
  for (int step = 0; step <= TALLY_TONE_STEPS; step++)
    curve->lights[step] =
        (float)(seen[step].Y + (channel == TALLY_NO_BAND ? 0 : seen[step].X + seen[step].Z));
  return tally_tone_curve_finish(curve);
}

static gboolean has_unequal_curves(cmsHPROFILE profile) {
  const cmsToneCurve *red = cmsReadTag(profile, cmsSigRedTRCTag),
                     *green = cmsReadTag(profile, cmsSigGreenTRCTag),
                     *blue = cmsReadTag(profile, cmsSigBlueTRCTag);
  if (!red || !green || !blue || cmsIsCLUT(profile, INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT))
    return FALSE;
  for (int step = 0; step <= TALLY_TONE_STEPS; step++) {
    const float value = (float)step / TALLY_TONE_STEPS, own = cmsEvalToneCurveFloat(green, value);
    if (cmsEvalToneCurveFloat(red, value) != own || cmsEvalToneCurveFloat(blue, value) != own)
      return TRUE;
  }
  return FALSE;
}

static gboolean measure_tone(cmsHPROFILE profile, int colours, TallyTone *tone) {
  cmsHPROFILE xyz = cmsCreateXYZProfile();
  cmsHTRANSFORM to_xyz =
      cmsCreateTransform(profile, colours == 1 ? TYPE_GRAY_FLT : TYPE_RGB_FLT, xyz, TYPE_XYZ_DBL,
                         INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
  cmsCloseProfile(xyz);
  if (!to_xyz)
    return FALSE;
  gboolean usable = TRUE;
  if (colours == 3 && has_unequal_curves(profile)) {
    for (int channel = 0; channel < 3; channel++)
      usable &= measure_curve(to_xyz, colours, channel, &tone->curves[channel]);
  } else {
    usable = measure_curve(to_xyz, colours, TALLY_NO_BAND, tone->curves);
    tone->curves[1] = tone->curves[2] = tone->curves[0];
  }
  cmsDeleteTransform(to_xyz);
  return usable;
}

static gboolean is_near(const TallyTone *tone, gboolean srgb) {
  for (int step = 0; step <= TALLY_TONE_STEPS; step++) {
    const double value = (double)step / TALLY_TONE_STEPS,
                 light = srgb ? tally_from_srgb(value) : value;
    for (int channel = 0; channel < 3; channel++)
      if (fabs(tone->curves[channel].lights[step] - light) > TOLERANCE)
        return FALSE;
  }
  return TRUE;
}

/* Profiles that differ only in a name or a date share a tone. */
static const TallyTone *intern(const TallyTone *tone) {
  static GSList *known;
  for (const GSList *item = known; item; item = item->next)
    if (memcmp(item->data, (const char *)tone, sizeof *tone) == 0) /* bit for bit */
      return item->data;
  known = g_slist_prepend(known, g_memdup2(tone, sizeof *tone));
  return known->data;
}

static Reading read_profile(const void *icc, size_t size) {
  Reading reading = {0};
  cmsHPROFILE profile = size <= UINT32_MAX ? cmsOpenProfileFromMem(icc, (uint32_t)size) : NULL;
  if (!profile)
    return reading;
  const cmsColorSpaceSignature space = cmsGetColorSpace(profile);
  const int colours = space == cmsSigGrayData ? 1 : space == cmsSigRgbData ? 3 : 0;
  g_autofree TallyTone *tone = g_new0(TallyTone, 1);
  if (colours && measure_tone(profile, colours, tone)) {
    reading.colours = colours;
    reading.linear = is_near(tone, FALSE);
    reading.tone = reading.linear || is_near(tone, TRUE) ? NULL : intern(tone);
  }
  cmsCloseProfile(profile);
  return reading;
}

/* Measuring takes milliseconds, and a batch brings the same profile again and again. */
static Reading recall_profile(const void *icc, size_t size) {
  static GMutex mutex;
  static GBytes *last_profile;
  static Reading last_reading;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&mutex);
  g_autoptr(GBytes) profile = g_bytes_new(icc, size);
  if (!last_profile || !g_bytes_equal(profile, last_profile)) {
    g_bytes_unref(last_profile);
    last_profile = g_steal_pointer(&profile);
    last_reading = read_profile(icc, size);
  }
  return last_reading;
}

void tally_set_tone(TallyImageInfo *info, const void *icc, size_t size) {
  if (!icc || size == 0 || info->red == TALLY_NO_BAND)
    return;
  const Reading reading = recall_profile(icc, size);
  if (reading.colours != (info->red == info->green ? 1 : 3))
    return;
  info->linear = reading.linear;
  info->tone = reading.tone;
}
