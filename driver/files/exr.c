#include "config.h"

#include "driver/files/exr.h"

#include "common/i18n.h"

#ifdef HAVE_OPENEXR
#include <math.h>
#include <openexr.h>

enum { CACHE_BYTES = 64 << 20 };

typedef struct {
  exr_context_t file;
  int part;
  gboolean tiled;
  exr_attr_box2i_t stored, shown;
  int chunk_width, chunk_height;
  int bands, channels[4]; /* which of the file's each band is */
} Exr;

static void note_error(exr_const_context_t file G_GNUC_UNUSED, exr_result_t code G_GNUC_UNUSED,
                       const char *message) {
  vips_error("OpenEXR", "%s", message);
}

static void free_exr(void *exr) {
  exr_finish(&((Exr *)exr)->file);
  g_free(exr);
}

/* Renderers put a layer's name first, as in "ViewLayer.Depth.Z". */
static gboolean find_channels(Exr *exr, const exr_attr_chlist_t *list, const char *layer_pattern,
                              const char *letters) {
  g_autofree char *layer = NULL;
  for (int i = 0; !layer && i < list->num_channels; i++) {
    const exr_attr_string_t *name = &list->entries[i].name;
    g_autofree char *start = g_strndup(name->str, MAX(name->length, 1) - 1);
    if (name->str[strlen(start)] == *letters &&
        g_regex_match_simple(layer_pattern, start, G_REGEX_CASELESS | G_REGEX_RAW, 0))
      layer = g_steal_pointer(&start);
  }
  for (exr->bands = 0; layer && letters[exr->bands]; exr->bands++) {
    g_autofree char *name = g_strdup_printf("%s%c", layer, letters[exr->bands]);
    int *channel = &exr->channels[exr->bands];
    for (*channel = 0; !g_str_equal(list->entries[*channel].name.str, name);)
      if (++*channel == list->num_channels)
        return FALSE;
  }
  return layer != NULL;
}

static gboolean choose_channels(Exr *exr, const exr_attr_chlist_t *list, TallyReading reading) {
  static const char *const colours[] = {"RGBA", "RGB", "YA", "Y"};
  const gboolean measured = reading == TALLY_READ_DEPTH || reading == TALLY_READ_FLOW;
  for (int i = 0; i < list->num_channels; i++)
    if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
      return FALSE;
  if ((reading == TALLY_READ_DEPTH && find_channels(exr, list, "^$|depth\\.$", "Z")) ||
      (reading == TALLY_READ_FLOW && find_channels(exr, list, "^$", "RG")))
    return TRUE;
  for (size_t i = measured; i < G_N_ELEMENTS(colours); i += 1 + measured)
    if (find_channels(exr, list, "^$|(combined|rgba)\\.$", colours[i]))
      return TRUE;
  exr->bands = 1;
  exr->channels[0] = 0;
  return list->num_channels == 1;
}

/* OpenEXR 3.1 reads these wrong without a word. */
static gboolean has_floats_in_b44(const Exr *exr, const exr_attr_chlist_t *list) {
  exr_compression_t compression = EXR_COMPRESSION_NONE;
  exr_get_compression(exr->file, exr->part, &compression);
  for (int i = 0; i < list->num_channels; i++)
    if (list->entries[i].pixel_type != EXR_PIXEL_HALF)
      return compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
  return FALSE;
}

static gboolean describe(Exr *exr, TallyInput *input) {
  const exr_attr_chlist_t *list;
  exr_storage_t storage;
  if (exr_get_count(exr->file, &input->pages) || exr_get_storage(exr->file, exr->part, &storage) ||
      exr_get_data_window(exr->file, exr->part, &exr->stored) ||
      exr_get_display_window(exr->file, exr->part, &exr->shown) ||
      exr_get_channels(exr->file, exr->part, &list))
    return FALSE;
  exr->tiled = storage == EXR_STORAGE_TILED;
  if ((!exr->tiled && storage != EXR_STORAGE_SCANLINE) || has_floats_in_b44(exr, list) ||
      !choose_channels(exr, list, input->reading)) {
    vips_error("OpenEXR", "%s", _("Save it with plain RGB, Y or Z channels and ZIP compression"));
    return FALSE;
  }
  exr->chunk_width = exr->stored.max.x - exr->stored.min.x + 1;
  return !(exr->tiled ? exr_get_tile_sizes(exr->file, exr->part, 0, 0, &exr->chunk_width,
                                           &exr->chunk_height)
                      : exr_get_scanlines_per_chunk(exr->file, exr->part, &exr->chunk_height));
}

/* OpenEXR 3.1 mixes up channels that it interleaves itself. */
static gboolean decode(const Exr *exr, exr_decode_pipeline_t *decoder, VipsRegion *out) {
  const VipsRect rect = out->valid;
  const size_t width = rect.width, area = width * rect.height;
  g_autofree float *planes = g_new0(float, area * exr->bands);
  for (int band = 0; band < exr->bands; band++) {
    exr_coding_channel_info_t *channel = &decoder->channels[exr->channels[band]];
    if (channel->width != rect.width || channel->height != rect.height)
      return FALSE;
    channel->decode_to_ptr = (uint8_t *)(planes + band * area);
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof(float);
    channel->user_pixel_stride = sizeof(float);
    channel->user_line_stride = (int32_t)(width * sizeof(float));
  }
  if (exr_decoding_choose_default_routines(exr->file, exr->part, decoder) ||
      exr_decoding_run(exr->file, exr->part, decoder))
    return FALSE;
  for (int y = 0; y < rect.height; y++) {
    float *row = (float *)VIPS_REGION_ADDR(out, rect.left, rect.top + y);
    for (size_t x = 0; x < width; x++)
      for (int band = 0; band < exr->bands; band++)
        *row++ = planes[band * area + y * width + x];
  }
  return TRUE;
}

/* The tile cache asks for one whole chunk at a time. */
static int read_chunk(VipsRegion *out, void *sequence G_GNUC_UNUSED, void *context,
                      void *unused G_GNUC_UNUSED, gboolean *stop G_GNUC_UNUSED) {
  const Exr *exr = context;
  exr_chunk_info_t chunk;
  exr_decode_pipeline_t decoder = {0};
  const gboolean ok =
      !(exr->tiled
            ? exr_read_tile_chunk_info(exr->file, exr->part, out->valid.left / exr->chunk_width,
                                       out->valid.top / exr->chunk_height, 0, 0, &chunk)
            : exr_read_scanline_chunk_info(exr->file, exr->part, exr->stored.min.y + out->valid.top,
                                           &chunk)) &&
      !exr_decoding_initialize(exr->file, exr->part, &chunk, &decoder) &&
      decode(exr, &decoder, out);
  exr_decoding_destroy(exr->file, &decoder);
  return ok ? 0 : -1;
}

static int side(int32_t first, int32_t last) {
  return (int)CLAMP((gint64)last - first + 1, 1, TALLY_MAX_SIDE + 1);
}

VipsImage *tally_exr_load(TallyInput *input, int page) {
  exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
  settings.error_handler_fn = note_error;
  settings.max_image_width = settings.max_image_height = TALLY_MAX_SIDE;
  settings.max_tile_width = settings.max_tile_height = 4096;
  g_autoptr(VipsImage) stored = vips_image_new();
  Exr *exr = g_new0(Exr, 1);
  exr->part = page;
  g_object_set_data_full(G_OBJECT(stored), "exr", exr, free_exr);
  if (exr_start_read(&exr->file, input->path, &settings) || !describe(exr, input))
    return NULL;
  const exr_attr_box2i_t data = exr->stored, shown = exr->shown;
  vips_image_init_fields(stored, side(data.min.x, data.max.x), side(data.min.y, data.max.y),
                         exr->bands, VIPS_FORMAT_FLOAT, VIPS_CODING_NONE,
                         exr->bands > 2 ? VIPS_INTERPRETATION_scRGB : VIPS_INTERPRETATION_B_W, 1,
                         1);
  const size_t chunk_size = VIPS_IMAGE_SIZEOF_PEL(stored) * exr->chunk_width * exr->chunk_height;
  const gboolean measured = input->reading == TALLY_READ_DEPTH || input->reading == TALLY_READ_FLOW;
  VipsArrayDouble *outside = vips_array_double_newv(1, measured ? NAN : 0.0);
  g_autoptr(VipsImage) cached = NULL;
  g_autoptr(VipsImage) whole = NULL;
  const gboolean failed =
      vips_image_pipelinev(stored, VIPS_DEMAND_STYLE_ANY, NULL) ||
      vips_image_generate(stored, NULL, read_chunk, NULL, exr, NULL) ||
      vips_tilecache(stored, &cached, "tile_width", exr->chunk_width, "tile_height",
                     exr->chunk_height, "max_tiles", (int)(CACHE_BYTES / chunk_size) + 1, NULL) ||
      vips_embed(cached, &whole, data.min.x - shown.min.x, data.min.y - shown.min.y,
                 side(shown.min.x, shown.max.x), side(shown.min.y, shown.max.y), "background",
                 outside, NULL);
  vips_area_unref(VIPS_AREA(outside));
  if (failed || measured || exr->bands % 2 == 1)
    return g_steal_pointer(&whole);
  VipsImage *straight;
  return vips_unpremultiply(whole, &straight, "max_alpha", 1.0, NULL) ? NULL : straight;
}
#else
VipsImage *tally_exr_load(TallyInput *input G_GNUC_UNUSED, int page G_GNUC_UNUSED) {
  vips_error("OpenEXR", "%s", _("Tally was built without it. Save the file as a float TIFF"));
  return NULL;
}
#endif
