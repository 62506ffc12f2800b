#include "tests/bench/inputs.h"

#include "common/base/parallel.h"
#include "common/image/memory-image.h"
#include "common/image/srgb.h"

#include <stdlib.h>

TallySource *bench_read_photograph(const char *file) {
  g_autofree char *data = NULL;
  size_t size = 0;
  gint64 header[3] = {0};
  char *at = NULL;
  if (g_file_get_contents(file, &data, &size, NULL) && g_str_has_prefix(data, "P6")) {
    at = data + 2;
    for (int i = 0; i < 3; i++)
      header[i] = g_ascii_strtoll(at, &at, 10);
    at++;
  }
  if (header[2] != 255 || !tally_check_image_size(header[0], header[1], NULL) ||
      size != (size_t)(at - data) + 3 * (size_t)header[0] * header[1]) {
    g_printerr("%s is no 8-bit binary PPM without comments\n", file);
    exit(EXIT_FAILURE);
  }
  const TallyImageInfo info = tally_picture_info((int)header[0], (int)header[1], 3, TALLY_U8);
  return tally_memory_source_new(&info, g_memdup2(at, size - (at - data)), g_free);
}

static TallySource *paint(const TallyImageInfo *info, void **samples, TallyTask row,
                          void *context) {
  *samples = g_malloc_n(tally_rect_area(tally_image_bounds(info)), tally_pixel_size(info));
  g_auto(TallyTeam) team;
  tally_team_init(&team, tally_processor_count(), NULL);
  tally_parallel_for(&team, info->height, row, context);
  return tally_memory_source_new(info, *samples, g_free);
}

static int mirrored(int at, int size) {
  const int within = at % size;
  return at / size % 2 ? size - 1 - within : within;
}

/* 0 in the middle, and 1 in the middle of each side. */
static float squared_offset(const TallyImageInfo *info, int x, int y) {
  const float across = 2 * (float)x / (float)info->width - 1,
              down = 2 * (float)y / (float)info->height - 1;
  return across * across + down * down;
}

typedef struct {
  const TallySource *photograph;
  const TallyImageInfo *info;
  float floats[256];
  void *samples;
} Fitting;

static void fit_row(void *context, int y, TallyWorker *worker G_GNUC_UNUSED) {
  const Fitting *fitting = context;
  const TallyImageInfo *from = &fitting->photograph->info, *info = fitting->info;
  const uint8_t *row = (const uint8_t *)fitting->photograph->pixels +
                       3 * (size_t)from->width * mirrored(y, from->height);
  size_t index = (size_t)y * info->width * info->bands;
  for (int x = 0; x < info->width; x++) {
    const uint8_t *pixel = row + 3 * (size_t)mirrored(x, from->width);
    for (int band = 0; band < info->bands; band++, index++) {
      const gboolean alpha = band == info->alpha;
      const int value = alpha ? (int)(255 * CLAMP(2.5F - 1.5F * squared_offset(info, x, y), 0, 1))
                              : pixel[info->bands < 3 ? 1 : band];
      if (info->type == TALLY_U8)
        ((uint8_t *)fitting->samples)[index] = (uint8_t)value;
      else
        ((float *)fitting->samples)[index] = alpha ? (float)value / 255 : fitting->floats[value];
    }
  }
}

TallySource *bench_fit_photograph(const TallySource *photograph, const TallyImageInfo *info) {
  Fitting fitting = {.photograph = photograph, .info = info};
  for (int value = 0; value < 256; value++)
    fitting.floats[value] = (float)(info->linear ? tally_from_srgb(value / 255.0) : value / 255.0);
  return paint(info, &fitting.samples, fit_row, &fitting);
}

typedef struct {
  TallyImageInfo info;
  gboolean ramp;
  void *samples;
} Map;

static void map_row(void *context, int y, TallyWorker *worker G_GNUC_UNUSED) {
  const Map *map = context;
  const int width = map->info.width, height = map->info.height;
  const float ground = (float)y / (float)height;
  for (int x = 0; x < width; x++) {
    const size_t index = (size_t)y * width + x;
    const double across = x - width / 2.0, down = y - height / 2.0;
    const gboolean in_disc = across * across + down * down < width * (width / 16.0);
    if (map->info.type == TALLY_U16)
      ((uint16_t *)map->samples)[index] =
          (uint16_t)(G_MAXUINT16 * (squared_offset(&map->info, x, y) < 0.25F ? 1 : ground));
    else
      ((float *)map->samples)[index] = map->ramp ? ground : in_disc ? 1 : 0.125F;
  }
}

TallySource *bench_open_map(void *source, const TallyParam *param G_GNUC_UNUSED, const char *name,
                            GError **error G_GNUC_UNUSED) {
  const TallyImageInfo *image = &((TallySource *)source)->info;
  const int shrink = g_str_equal(name, "small-disc") ? 8 : 1;
  Map map = {.info = tally_picture_info(tally_divide_up(image->width, shrink),
                                        tally_divide_up(image->height, shrink), 1,
                                        g_str_equal(name, "scene") ? TALLY_U16 : TALLY_F32),
             .ramp = g_str_equal(name, "ramp")};
  return paint(&map.info, &map.samples, map_row, &map);
}
