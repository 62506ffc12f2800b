/* A filter's picture as a layer the size of its source, transparent beyond the part that was made.
 */
#include "common/base/i18n.h"
#include "common/image/light.h"
#include "plugins/gimp/plug-in.h"

typedef struct {
  TallySource source;
  const TallyRaster *picture;
} PictureLayer;

TALLY_INLINE void add_alpha(const char *from, size_t size, const char *opaque, size_t alpha_size,
                            int count, char *to) {
  for (int x = 0; x < count; x++, from += size, to += size + alpha_size) {
    memcpy(to, from, size);
    memcpy(to + size, opaque, alpha_size);
  }
}

static gboolean read_layer(TallySource *source, TallyRect rect, void *pixels,
                           GError **error G_GNUC_UNUSED) {
  const TallyRaster *picture = ((PictureLayer *)source)->picture;
  const TallyImageInfo *made = &picture->info.image;
  const TallyRect place = {picture->info.origin_x, picture->info.origin_y, made->width,
                           made->height},
                  both = tally_rect_intersect(place, rect);
  const size_t from_size = tally_pixel_size(made), to_size = tally_pixel_size(&source->info);
  union {
    uint8_t bytes[8];
    uint16_t u16;
    uint32_t u32;
    float f32;
    double f64;
  } opaque = {0};
  tally_store_share(&opaque, made->type, 0, 1);
  if (tally_rect_area(both) < tally_rect_area(rect))
    memset(pixels, 0, tally_rect_area(rect) * to_size);
  for (int y = both.y; both.width > 0 && y < both.y + both.height; y++) {
    const char *from =
        (const char *)picture->samples + tally_rect_index(place, both.x, y) * from_size;
    char *to = (char *)pixels + tally_rect_index(rect, both.x, y) * to_size;
    if (to_size == from_size)
      memcpy(to, from, both.width * to_size);
    else if (from_size == 3)
      add_alpha(from, 3, (const char *)&opaque, 1, both.width, to);
    else
      add_alpha(from, from_size, (const char *)&opaque, to_size - from_size, both.width, to);
  }
  return TRUE;
}

TallySource *tally_picture_layer_new(const TallyRaster *picture, int width, int height) {
  const TallyImageInfo *made = &picture->info.image;
  PictureLayer layer = {
      {tally_picture_info(width, height, made->bands + (made->alpha == TALLY_NO_BAND), made->type),
       read_layer, tally_source_free_plain, NULL, NULL},
      picture};
  layer.source.info.linear = made->linear;
  return g_memdup2(&layer, sizeof layer);
}

void tally_place_picture(const TallyResults *results, gboolean deep G_GNUC_UNUSED,
                         TallyPlacement *placement) {
  const TallyJob *job = results->job;
  const TallyRaster *picture = results->rasters->pdata[0];
  const TallyOutputInfo *made = &picture->info;
  /* A stereo pair is wider than its source, and a grey image cannot show an anaglyph. */
  placement->aligned = made->image.width == job->region.width;
  placement->apart = !placement->aligned || made->image.bands > job->source->info.bands + 1;
  tally_placement_add(
      placement, g_strdup(_(tally_options_filter(job->options)->label)),
      placement->aligned
          ? tally_picture_layer_new(picture, job->source->info.width, job->source->info.height)
          : tally_memory_source_new(&made->image, picture->samples, NULL));
}
