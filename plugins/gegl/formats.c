#include "plugins/gegl/formats.h"

#include "plugins/gegl/arrays.h"

#include <glib.h>
#include <math.h>

/* As for the profiles of files: a curve this near to sRGB's counts as that. */
#define TOLERANCE 0.001

enum { TABLE_STEPS = 4097, COLOURS = 3 };

static const char *const type_names[] = {[TALLY_UINT8] = "u8",
                                         [TALLY_UINT16] = "u16",
                                         [TALLY_UINT32] = "u32",
                                         [TALLY_FLOAT32] = "float",
                                         [TALLY_FLOAT64] = "double"};

static gboolean has(const Babl *format, BablModelFlag flag) {
  return (babl_get_model_flags(format) & flag) != 0;
}

static TallyType type_of(const Babl *format) {
  for (size_t type = 0; type < G_N_ELEMENTS(type_names); type++)
    if (g_strcmp0(type_names[type], babl_get_name(babl_format_get_type(format, 0))) == 0)
      return (TallyType)type;
  return TALLY_FLOAT32;
}

static const Babl *format_like(const Babl *format, int bands, TallyType type) {
  static const char *const models[3][4] = {{"Y", "YA", "RGB", "RGBA"},
                                           {"Y'", "Y'A", "R'G'B'", "R'G'B'A"},
                                           {"Y~", "Y~A", "R~G~B~", "R~G~B~A"}};
  const int curve = has(format, BABL_MODEL_FLAG_NONLINEAR) || babl_format_is_palette(format) ? 1
                    : has(format, BABL_MODEL_FLAG_PERCEPTUAL)                                ? 2
                                                                                             : 0;
  g_autofree char *encoding = g_strjoin(" ", models[curve][bands - 1], type_names[type], NULL);
  return babl_format_with_space(encoding, babl_format_get_space(format));
}

const Babl *tally_working_format(const Babl *format) {
  if (!format || has(format, BABL_MODEL_FLAG_CMYK))
    return babl_format("RGBA float");
  const int colours = has(format, BABL_MODEL_FLAG_GRAY) ? 1 : COLOURS;
  return format_like(format, colours + (babl_format_has_alpha(format) ? 1 : 0), type_of(format));
}

const Babl *tally_format_with_bands(const Babl *working, int bands) {
  return format_like(working, bands, type_of(working));
}

const Babl *tally_format_of_greys(const Babl *working) {
  return format_like(working, 2, TALLY_FLOAT32);
}

/* Each colour's light, at even steps of the stored value. */
static float *measure_curves(const Babl *space) {
  g_autofree double *ramp = g_new(double, (size_t)COLOURS *TABLE_STEPS);
  g_autofree double *light = g_new(double, (size_t)COLOURS *TABLE_STEPS);
  float *table = g_new(float, (size_t)COLOURS *TABLE_STEPS);
  for (int i = 0; i < COLOURS * TABLE_STEPS; i++) {
    const int step = i / COLOURS;
    ramp[i] = (double)step / (TABLE_STEPS - 1);
  }
  babl_process(babl_fish(babl_format_with_space("R'G'B' double", space),
                         babl_format_with_space("RGB double", space)),
               ramp, light, TABLE_STEPS);
  for (int i = 0; i < COLOURS * TABLE_STEPS; i++)
    table[i % COLOURS * TABLE_STEPS + i / COLOURS] = (float)light[i];
  return table;
}

static const float *curves_of(const Babl *space) {
  static GMutex lock;
  static GHashTable *known;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
  if (!known)
    known = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(known, space))
    g_hash_table_insert(known, (void *)space, measure_curves(space));
  return g_hash_table_lookup(known, space);
}

static gboolean is_srgb(const float *curves) {
  const float *srgb = curves_of(babl_space("sRGB"));
  for (int i = 0; i < COLOURS * TABLE_STEPS; i++)
    if (fabsf(curves[i] - srgb[i]) > TOLERANCE)
      return FALSE;
  return TRUE;
}

/* Only non-linear formats follow their space's curves: perceptual ones have sRGB's. */
TallyArray tally_array_in_format(const Babl *working, int64_t columns, int64_t rows) {
  TallyArray array =
      tally_packed_array(columns, rows, babl_format_get_n_components(working), type_of(working));
  array.encoding = has(working, BABL_MODEL_FLAG_LINEAR) ? TALLY_ENCODED_LINEAR : TALLY_ENCODED_SRGB;
  const Babl *space = babl_format_get_space(working);
  if (has(working, BABL_MODEL_FLAG_NONLINEAR) && space != babl_space("sRGB") &&
      !is_srgb(curves_of(space))) {
    array.encoding = TALLY_ENCODED_BY_TABLE;
    array.table = curves_of(space);
    array.table_steps = TABLE_STEPS;
    array.table_curves = array.bands < COLOURS ? 1 : COLOURS;
  }
  return array;
}
