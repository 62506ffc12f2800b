#include "driver/files/png-facts.h"

#include <png.h>
#include <stdio.h>

enum { LARGEST_CHUNK = 256 << 20 };

static void give_up(png_structp png, const char *message G_GNUC_UNUSED) {
  png_longjmp(png, 1);
}

static void ignore(png_structp png G_GNUC_UNUSED, const char *message G_GNUC_UNUSED) {}

static int take_chunk(png_structp png, png_unknown_chunkp chunk) {
  TallyPngFacts *facts = png_get_user_chunk_ptr(png);
  const char *name = (const char *)chunk->name;
  if (g_str_equal(name, "acTL") && chunk->size >= 4)
    facts->animated = png_get_uint_32(chunk->data) > 1;
  if (g_str_equal(name, "cICP") && chunk->size >= 2) {
    facts->has_codes = TRUE;
    facts->codes = (TallyColourCodes){chunk->data[0], chunk->data[1]};
  }
  if (g_str_equal(name, "eXIf") && !facts->exif)
    facts->exif = g_bytes_new(chunk->data, chunk->size);
  return 1;
}

static void take_colours(png_structp png, png_infop info, TallyPngFacts *facts) {
  double *xy = facts->primaries.xy;
  facts->has_profile = png_get_valid(png, info, PNG_INFO_iCCP) != 0;
  facts->srgb = png_get_valid(png, info, PNG_INFO_sRGB) != 0;
  png_get_gAMA(png, info, &facts->gamma);
  facts->has_primaries =
      png_get_cHRM(png, info, &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5], &xy[6], &xy[7]) != 0;
}

static void take_texts(png_structp png, png_infop info, TallyPngFacts *facts) {
  png_textp texts;
  const int count = png_get_text(png, info, &texts, NULL);
  for (int i = 0; i < count; i++) {
    /* These hold XMP, EXIF and IPTC. */
    if (g_str_equal(texts[i].key, "XML:com.adobe.xmp") ||
        g_str_has_prefix(texts[i].key, "Raw profile type"))
      continue;
    g_ptr_array_add(facts->texts, tally_utf8_or_latin1(texts[i].key));
    g_ptr_array_add(facts->texts, tally_utf8_or_latin1(texts[i].text));
  }
}

static gboolean is_black_and_white(png_structp png, png_infop info) {
  static const png_color black = {0, 0, 0}, white = {UINT8_MAX, UINT8_MAX, UINT8_MAX};
  png_colorp palette;
  int count = 0;
  png_get_PLTE(png, info, &palette, &count);
  for (int i = 0; i < count; i++)
    if (memcmp(&palette[i], &black, sizeof black) != 0 &&
        memcmp(&palette[i], &white, sizeof white) != 0)
      return FALSE;
  return png_get_bit_depth(png, info) == 1;
}

/* Text and EXIF may follow the pixels, which are passed over as an unknown chunk. */
static void read_chunks(png_structp png, png_infop info, FILE *file, TallyPngFacts *facts) {
  static const png_byte by_hand[] = "IDAT\0acTL\0cICP\0eXIf";
  if (setjmp(png_jmpbuf(png)))
    return;
  png_init_io(png, file);
  png_set_chunk_malloc_max(png, LARGEST_CHUNK);
  png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, by_hand, sizeof by_hand / 5);
  png_set_read_user_chunk_fn(png, facts, take_chunk);
  png_read_info(png, info);
  facts->bilevel = is_black_and_white(png, info);
  facts->packed =
      png_get_bit_depth(png, info) < 8 || png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
  png_read_end(png, info);
}

TallyPngFacts *tally_png_facts_read(const char *path) {
  TallyPngFacts *facts = g_new0(TallyPngFacts, 1);
  facts->texts = g_ptr_array_new_with_free_func(g_free);
  FILE *file = fopen(path, "rbe");
  if (!file)
    return facts;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore);
  png_infop info = png_create_info_struct(png);
  read_chunks(png, info, file, facts);
  take_colours(png, info, facts);
  take_texts(png, info, facts);
  png_destroy_read_struct(&png, &info, NULL);
  (void)fclose(file);
  return facts;
}

void tally_png_facts_free(TallyPngFacts *facts) {
  if (!facts)
    return;
  g_bytes_unref(facts->exif);
  g_ptr_array_unref(facts->texts);
  g_free(facts);
}
