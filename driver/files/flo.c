#include "driver/files/flo.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "driver/files/paths.h"

#include <math.h>

#define MAGIC "PIEH"
#define LARGEST_KNOWN 1e9F

enum { BANDS = 2 };

/* These and the floats that follow are little-endian. */
typedef struct {
  char magic[4];
  gint32 width, height;
} Header;

typedef struct {
  TallySource source;
  GMappedFile *file;
} Flow;

gboolean tally_is_flo(const char *path) {
  return g_regex_match_simple("\\.flo\\z", path, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
         tally_file_begins_with_text(path, MAGIC);
}

static void decode_vector(const guint32 *stored, float *vector) {
  const guint32 bits[BANDS] = {GUINT32_FROM_LE(stored[0]), GUINT32_FROM_LE(stored[1])};
  memcpy(vector, bits, sizeof bits);
  const gboolean known = fabsf(vector[0]) <= LARGEST_KNOWN && fabsf(vector[1]) <= LARGEST_KNOWN;
  if (!known)
    vector[0] = vector[1] = NAN;
}

static gboolean read_flow(TallySource *source, TallyRect rect, void *pixels,
                          GError **error G_GNUC_UNUSED) {
  const guint32 *stored =
      (const guint32 *)(g_mapped_file_get_contents(((Flow *)source)->file) + sizeof(Header));
  float *vector = pixels;
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++, vector += BANDS)
      decode_vector(stored + ((size_t)y * source->info.width + x) * BANDS, vector);
  return TRUE;
}

static void free_flow(TallySource *source) {
  g_mapped_file_unref(((Flow *)source)->file);
  g_free(source);
}

static gboolean describe(GMappedFile *file, TallyImageInfo *info, GError **error) {
  const Header *header = (const Header *)g_mapped_file_get_contents(file);
  const size_t size = g_mapped_file_get_length(file);
  if (size < sizeof *header || memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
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

TallySource *tally_flo_open(const char *path, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
  Flow flow = {.source = {.read = read_flow, .free = free_flow}};
  if (!file || !describe(file, &flow.source.info, error))
    return NULL;
  flow.file = g_steal_pointer(&file);
  return g_memdup2(&flow, sizeof flow);
}
