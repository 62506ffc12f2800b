#include "driver/files/flo.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

#include <math.h>

#define LARGEST_KNOWN 1e9F

enum { BANDS = 2 };

/* These and the floats that follow are little-endian. */
typedef struct {
  char magic[4];
  gint32 width, height;
} Header;

typedef struct {
  TallySource source;
  GBytes *file;
} Flow;

static void decode_vector(const guint32 *stored, float *vector) {
  const guint32 bits[BANDS] = {GUINT32_FROM_LE(stored[0]), GUINT32_FROM_LE(stored[1])};
  memcpy(vector, bits, sizeof bits);
  const gboolean known = fabsf(vector[0]) <= LARGEST_KNOWN && fabsf(vector[1]) <= LARGEST_KNOWN;
  if (!known)
    vector[0] = vector[1] = NAN;
}

static gboolean read_flow(TallySource *source, TallyRect rect, void *pixels,
                          GError **error G_GNUC_UNUSED) {
  const Header *header = g_bytes_get_data(((Flow *)source)->file, NULL);
  const guint32 *stored = (const guint32 *)(header + 1);
  float *vector = pixels;
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++, vector += BANDS)
      decode_vector(stored + ((size_t)y * source->info.width + x) * BANDS, vector);
  return TRUE;
}

static void free_flow(TallySource *source) {
  g_bytes_unref(((Flow *)source)->file);
  g_free(source);
}

static gboolean describe(GBytes *file, TallyImageInfo *info, GError **error) {
  size_t size;
  const Header *header = g_bytes_get_data(file, &size);
  if (size < sizeof *header || memcmp(header->magic, TALLY_FLO_MAGIC, sizeof header->magic) != 0)
    return tally_fail(error, TALLY_ERROR_INPUT, _("It lacks the header of a Middlebury .flo file"));
  const int width = GINT32_FROM_LE(header->width), height = GINT32_FROM_LE(header->height);
  if (MIN(width, height) < 1 || MAX(width, height) > TALLY_MAX_SIDE)
    return tally_fail(error, TALLY_ERROR_INPUT, _("It claims to be %lld×%lld pixels"),
                      (long long)width, (long long)height);
  *info = tally_raster_info(width, height, BANDS, TALLY_F32);
  const size_t needed = sizeof *header + (size_t)width * height * tally_pixel_size(info);
  return size == needed ||
         tally_fail(error, TALLY_ERROR_INPUT,
                    _("It is truncated or damaged: %d×%d pixels take %zu bytes, and it has %zu"),
                    width, height, needed, size);
}

TallySource *tally_flo_source_new(GBytes *file, GError **error) {
  Flow flow = {.source = {.read = read_flow, .free = free_flow}};
  if (!describe(file, &flow.source.info, error))
    return NULL;
  flow.file = g_bytes_ref(file);
  return g_memdup2(&flow, sizeof flow);
}

TallySource *tally_flo_open(const char *path, GError **error) {
  g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, error);
  g_autoptr(GBytes) file = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
  return file ? tally_flo_source_new(file, error) : NULL;
}
