#include "colour/tone.h"

#include "colour/curves.h"
#include "common/image/tone.h"

G_STATIC_ASSERT((int)TALLY_PROFILE_STEPS == TALLY_TONE_STEPS);

typedef struct {
  int colours; /* 1 or 3; 0 for a profile of no use */
  gboolean linear;
  const TallyTone *tone;
} Reading;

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
  g_autofree TallyProfileCurves *curves = tally_measure_profile(icc, size);
  if (curves->encoding != TALLY_ENCODED_BY_TABLE)
    return (Reading){curves->colours, curves->encoding == TALLY_ENCODED_LINEAR, NULL};
  g_autofree TallyTone *tone = g_new0(TallyTone, 1);
  for (int channel = 0; channel < 3; channel++) {
    memcpy(tone->curves[channel].lights, curves->lights[channel], sizeof curves->lights[channel]);
    tally_tone_curve_finish(&tone->curves[channel]);
  }
  return (Reading){curves->colours, FALSE, intern(tone)};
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
