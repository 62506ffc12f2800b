#include "common/light/curves.h"

static float light_at(const TallyTone *tone, int colour, double value) {
  return tone ? tally_from_tone(&tone->curves[colour], (float)value)
              : (float)tally_from_srgb(value);
}

/* Returns how far above its first code a step's light can round. */
static int list_first_codes(const float *thresholds, int top, uint16_t *first_codes) {
  int widest = 0;
  for (int step = 0, code = 0; step < TALLY_CURVE_STEPS; step++) {
    first_codes[step] = (uint16_t)code;
    while (code < top && tally_curve_step(thresholds[code + 1]) <= step)
      code++;
    widest = MAX(widest, code - first_codes[step]);
  }
  return widest;
}

static int count_curves(const TallyTone *tone) {
  for (int step = 0; tone && step <= TALLY_TONE_STEPS; step++)
    for (int colour = 1; colour < 3; colour++)
      if (tone->curves[colour].lights[step] != tone->curves[0].lights[step])
        return 3;
  return 1;
}

static TallyCurve build_tables(const TallyTone *tone, int top) {
  const int count = count_curves(tone);
  uint16_t *first_codes = g_new(uint16_t, (size_t)count * TALLY_CURVE_STEPS);
  g_autofree float *halfways = g_new0(float, (size_t)count *(top + 1));
  int widest = 1;
  for (size_t colour = 0; colour < (size_t)count; colour++) {
    float *own = halfways + colour * (top + 1);
    for (int code = 1; code <= top; code++)
      own[code] = light_at(tone, (int)colour, (code - 0.5) / top);
    widest =
        tally_max(widest, list_first_codes(own, top, first_codes + colour * TALLY_CURVE_STEPS));
  }
  const int reach = widest == 1 ? 2 : MAX(TALLY_CURVE_REACH, 1 << g_bit_storage(widest)),
            length = top + 1 + reach;
  float *lights = g_new(float, (size_t)count *length),
        *thresholds = g_new(float, (size_t)count *length);
  for (int colour = 0; colour < count; colour++)
    for (int code = 0; code < length; code++) {
      lights[colour * length + code] = light_at(tone, colour, (double)MIN(code, top) / top);
      thresholds[colour * length + code] = code > top ? NAN : halfways[colour * (top + 1) + code];
    }
  return (TallyCurve){lights, thresholds, first_codes, reach, length, count};
}

static void *build_srgb_tables(void *top) {
  const TallyCurve curve = build_tables(NULL, GPOINTER_TO_INT(top));
  return g_memdup2(&curve, sizeof curve);
}

TallyCurve tally_curve_tables(const TallyJob *job, const TallyTone *tone, TallySampleType type) {
  static GOnce srgb[] = {G_ONCE_INIT, G_ONCE_INIT};
  const int top = (int)tally_full_scale(type);
  if (!tone)
    return *(TallyCurve *)g_once(&srgb[type == TALLY_U16], build_srgb_tables, GINT_TO_POINTER(top));
  const TallyCurve curve = build_tables(tone, top);
  g_ptr_array_add(job->plan->tables, (void *)curve.lights);
  g_ptr_array_add(job->plan->tables, (void *)curve.thresholds);
  g_ptr_array_add(job->plan->tables, (void *)curve.first_codes);
  return curve;
}
