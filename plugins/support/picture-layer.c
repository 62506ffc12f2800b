/* A filter's picture as a layer the size of its source, transparent beyond the part that was made.
 */
#include "common/i18n.h"
#include "common/splat/light.h"
#include "plugins/support/plug-in.h"

typedef struct {
  TallySource source;
  const TallyRaster *picture;
} PictureLayer;

static gboolean read_layer(TallySource *source, TallyRect rect, void *pixels,
                           GError **error G_GNUC_UNUSED) {
  const TallyRaster *picture = ((PictureLayer *)source)->picture;
  const TallyImageInfo *made = &picture->info.image;
  const TallyRect place = {picture->info.origin_x, picture->info.origin_y, made->width,
                           made->height},
                  both = tally_rect_intersect(place, rect);
  const size_t from_size = tally_pixel_size(made), to_size = tally_pixel_size(&source->info);
  memset(pixels, 0, tally_rect_area(rect) * to_size);
  for (int y = both.y; y < both.y + both.height; y++)
    for (int x = both.x; x < both.x + both.width; x++) {
      char *to = (char *)pixels + tally_rect_index(rect, x, y) * to_size;
      tally_store_share(to, made->type, source->info.alpha, 1);
      memcpy(to, (const char *)picture->samples + tally_rect_index(place, x, y) * from_size,
             from_size);
    }
  return TRUE;
}

TallySource *tally_picture_layer_new(const TallyRaster *picture, int width, int height) {
  const TallyImageInfo *made = &picture->info.image;
  PictureLayer layer = {
      {tally_picture_info(width, height, made->bands + (made->alpha == TALLY_NO_BAND), made->type),
       read_layer, tally_source_free_plain, NULL},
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
