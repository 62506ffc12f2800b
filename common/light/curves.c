#include "common/light/curves.h"

#include "common/base/arena.h"
#include "common/base/memory.h"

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

typedef struct {
  TallyCurve *curve;
  float *lights, *thresholds;
  uint16_t *first_codes;
} Tables;

static size_t lay_out(Tables *tables, size_t count, size_t length, void *memory) {
  TallyArena arena = {memory, 0};
  tables->curve = tally_arena_take(&arena, 1, sizeof(TallyCurve));
  tables->lights = tally_arena_take(&arena, count * length, sizeof(float));
  tables->thresholds = tally_arena_take(&arena, count * length, sizeof(float));
  tables->first_codes = tally_arena_take(&arena, count * TALLY_CURVE_STEPS, sizeof(uint16_t));
  return arena.used;
}

/* One block of memory, with the tables behind the struct. */
static TallyCurve *curve_new(const TallyTone *tone, int top, GError **error) {
  const int count = count_curves(tone);
  g_autofree uint16_t *first_codes =
      tally_allocate(count, sizeof(uint16_t) * TALLY_CURVE_STEPS, error);
  g_autofree float *halfways =
      first_codes ? tally_allocate_zeros(count, sizeof(float) * (top + 1), error) : NULL;
  if (!halfways)
    return NULL;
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
  Tables tables;
  void *memory = tally_allocate(lay_out(&tables, count, length, NULL), 1, error);
  if (!memory)
    return NULL;
  lay_out(&tables, count, length, memory);
  memcpy(tables.first_codes, first_codes, sizeof(uint16_t) * TALLY_CURVE_STEPS * count);
  for (int colour = 0; colour < count; colour++)
    for (int code = 0; code < length; code++) {
      tables.lights[colour * length + code] = light_at(tone, colour, (double)MIN(code, top) / top);
      tables.thresholds[colour * length + code] =
          code > top ? NAN : halfways[colour * (top + 1) + code];
    }
  *tables.curve =
      (TallyCurve){tables.lights, tables.thresholds, tables.first_codes, reach, length, count};
  return tables.curve;
}

/* Threads that find none each make one, and the first is kept. A failure leaves it for a later try.
 */
static const TallyCurve *srgb_curve(TallySampleType type, GError **error) {
  static TallyCurve *of_8_bits, *of_16_bits;
  TallyCurve **kept = type == TALLY_U16 ? &of_16_bits : &of_8_bits;
  if (!g_atomic_pointer_get(kept)) {
    TallyCurve *made = curve_new(NULL, (int)tally_full_scale(type), error);
    if (!made)
      return NULL;
    if (!g_atomic_pointer_compare_and_exchange(kept, NULL, made))
      g_free(made);
  }
  return g_atomic_pointer_get(kept);
}

const TallyCurve *tally_curve_tables(const TallyJob *job, const TallyTone *tone,
                                     TallySampleType type, GError **error) {
  if (!tone)
    return srgb_curve(type, error);
  TallyCurve *curve = curve_new(tone, (int)tally_full_scale(type), error);
  if (curve)
    g_ptr_array_add(job->plan->tables, curve);
  return curve;
}
