#include "tests/golden/inputs.h"

#include "common/image/memory-image.h"
#include "tests/support/tones.h"

enum { WIDTH = 72, HEIGHT = 48, WHITE = 65535 };

/* From 0 to WHITE. */
typedef int (*Painter)(int x, int y, int band);

static int noise(int x, int y, int band) {
  guint32 bits =
      (guint32)(band + 1) * 0x9E3779B1U ^ (guint32)x * 0x85EBCA77U ^ (guint32)y * 0xC2B2AE3DU;
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return (int)(bits >> 16);
}

static gboolean in_disc(int x, int y, int centre_x, int centre_y, int radius) {
  return (x - centre_x) * (x - centre_x) + (y - centre_y) * (y - centre_y) < radius * radius;
}

/* Blocks and grain on a ramp, with a few clipped lamps. */
static int scene(int x, int y, int band) {
  if (noise(x, y, 9) < WHITE / 100)
    return WHITE;
  return 200 * x + noise(x / 9, y / 7, band) / 2 + noise(x, y, band) / 4;
}

static int scene_with_holes(int x, int y, int band) {
  return noise(x / 2, y / 2, 8) < WHITE / 12 ? 0 : scene(x, y, band);
}

/* Rows of words that rise by one pixel in 16, beside a rule that leans as they do. */
static int page(int x, int y, int band) {
  const int down = 16 * y + x, across = 16 * x - y;
  const gboolean word = down / 16 % 14 < 3 && noise(x / 12, down / (16 * 14), 7) > WHITE / 5;
  const gboolean rule = across / 32 == 10;
  return (word || rule ? 6000 : 50000) + noise(x, y, band) / 8;
}

/* From 0 to 64 and back once in 1,024, with slopes that are about a pixel wide. */
static int stripe(int place) {
  return CLAMP(ABS(place % 1024 - 512) - 224, 0, 64);
}

/* Windows, seen from below and from one side. */
static int wall(int x, int y, int band) {
  const int distance = 1000 - x + y;
  const int across = 24000 * (x + 40) / distance, down = 20000 * (y + 40) / distance;
  return 50000 - 8 * stripe(across) * stripe(down) + noise(x, y, band) / 32;
}

/* Sky that fades into land, which rises by one pixel in 20. */
static int haze(int x, int y, int band) {
  const int land = CLAMP(20 * y + x - 1400, 0, 120);
  return 45000 - land * (150 + 60 * band) + noise(x, y, band) / 8;
}

/* The page on a dark desk, seen at a slant. */
static int sheet(int x, int y, int band) {
  const gboolean inside =
      16 * y + x > 320 && 20 * y + x < 1720 && 8 * x + y > 240 && 12 * x - y < 1380;
  return inside ? page(x, y, band) : 9000 * band + noise(x, y, band) / 8;
}

/* A near disc with a soft rim, over a floor that recedes. */
static int depth(int x, int y, int band G_GNUC_UNUSED) {
  return in_disc(x, y, 26, 22, 12) ? 62000 : in_disc(x, y, 26, 22, 13) ? 45000 : 600 * y + 40 * x;
}

static int subject(int x, int y, int band G_GNUC_UNUSED) {
  return in_disc(x, y, 44, 24, 11) ? WHITE : in_disc(x, y, 44, 24, 13) ? WHITE / 3 : 0;
}

static int labels(int x, int y, int band G_GNUC_UNUSED) {
  return noise(x / 10, y / 8, 6) % 5 * 256;
}

static int flow(int x, int y, int band) {
  return noise(x / 12, y / 12, band) + 40 * x;
}

typedef struct {
  const char *name;
  Painter paint;
  int width, height, bands;
  TallySampleType type;
  int lowest, span; /* of floats */
} Input;

static const Input inputs[] = {
    {"grey8", scene, WIDTH, HEIGHT, 1, TALLY_U8, 0, 0},
    {"grey16", scene_with_holes, WIDTH, HEIGHT, 1, TALLY_U16, 0, 0},
    {"grey-float", scene, WIDTH, HEIGHT, 1, TALLY_F32, -1, 4},
    {"grey-alpha16", scene_with_holes, WIDTH, HEIGHT, 2, TALLY_U16, 0, 0},
    {"rgb8", scene, WIDTH, HEIGHT, 3, TALLY_U8, 0, 0},
    {"rgb16", scene, WIDTH, HEIGHT, 3, TALLY_U16, 0, 0},
    {"rgba8", scene_with_holes, WIDTH, HEIGHT, 4, TALLY_U8, 0, 0},
    {"rgba-float", scene_with_holes, WIDTH, HEIGHT, 4, TALLY_F32, 0, 1},
    {"page8", page, 2 * WIDTH, 2 * HEIGHT, 1, TALLY_U8, 0, 0},
    {"page-rgb16", page, 2 * WIDTH, 2 * HEIGHT, 3, TALLY_U16, 0, 0},
    {"wall8", wall, 4 * WIDTH, 4 * HEIGHT, 1, TALLY_U8, 0, 0},
    {"haze-rgb8", haze, 4 * WIDTH, 4 * HEIGHT, 3, TALLY_U8, 0, 0},
    {"sheet-rgb8", sheet, 2 * WIDTH, 2 * HEIGHT, 3, TALLY_U8, 0, 0},
    {"page-mask", labels, 2 * WIDTH, 2 * HEIGHT, 1, TALLY_U8, 0, 0},
    {"depth8", depth, WIDTH, HEIGHT, 1, TALLY_U8, 0, 0},
    {"depth-float", depth, WIDTH, HEIGHT, 1, TALLY_F32, 2, 8},
    {"square-depth16", depth, 40, 40, 1, TALLY_U16, 0, 0},
    {"subject", subject, WIDTH, HEIGHT, 1, TALLY_U8, 0, 0},
    {"labels", labels, WIDTH, HEIGHT, 1, TALLY_U8, 0, 0},
    {"flow", flow, WIDTH, HEIGHT, 3, TALLY_F32, -4, 8},
    {"small-flow", flow, WIDTH / 2, HEIGHT / 3, 3, TALLY_F32, -2, 4},
    {"kernel", noise, 6, 5, 3, TALLY_U8, 0, 0},
};

static void store(const Input *input, void *samples, size_t index, int value) {
  if (input->type == TALLY_U8)
    ((uint8_t *)samples)[index] = (uint8_t)(value >> 8);
  else if (input->type == TALLY_U16)
    ((uint16_t *)samples)[index] = (uint16_t)value;
  else /* exact, since the numerator has under 24 bits */
    ((float *)samples)[index] = (float)(input->lowest * 65536 + input->span * value) / 65536;
}

static TallyImageInfo info_of(const Input *input, const char *encoding) {
  TallyImageInfo info = tally_picture_info(input->width, input->height, input->bands, input->type);
  if (g_strcmp0(encoding, "toned") == 0) {
    info.linear = FALSE;
    info.tone = test_tone(input->bands > 2 ? TEST_MIXED_TONE : TEST_SQUARE_TONE);
  } else if (encoding) {
    g_assert_cmpstr(encoding, ==, "premultiplied");
    info.premultiplied = TRUE;
  }
  return info;
}

static TallySource *paint(const Input *input, const char *encoding) {
  const TallyImageInfo info = info_of(input, encoding);
  void *samples = g_malloc_n(tally_rect_area(tally_image_bounds(&info)), tally_pixel_size(&info));
  size_t index = 0;
  for (int y = 0; y < input->height; y++)
    for (int x = 0; x < input->width; x++)
      for (int band = 0; band < input->bands; band++)
        store(input, samples, index++, input->paint(x, y, band));
  return tally_memory_source_new(&info, samples, g_free);
}

TallySource *test_golden_input_new(const char *name) {
  g_auto(GStrv) parts = g_strsplit(name, ":", 2);
  for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
    if (g_str_equal(inputs[i].name, parts[0]))
      return paint(&inputs[i], parts[1]);
  g_error("There is no golden input named %s", name);
}
