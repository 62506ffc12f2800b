#include "plugins/dialog/composite.h"

#include "common/image/light.h"
#include "plugins/dialog/sampled.h"
#include "plugins/gimp/drawable.h"

/* Pixels of the screen's size, in a source's own format. */
typedef struct {
  TallyImageInfo info;
  void *pixels;
} Sampled;

static void clear_sampled(Sampled *sampled) {
  g_free(sampled->pixels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampled, clear_sampled)

static Sampled sample(TallySource *source, TallyRect rect, TallyRect screen) {
  Sampled sampled = {source->info,
                     g_malloc_n(tally_rect_area(screen), tally_pixel_size(&source->info))};
  sampled.info.width = screen.width;
  sampled.info.height = screen.height;
  tally_sample_pixels(source, rect, screen.width, screen.height, sampled.pixels);
  return sampled;
}

/* With alpha. The results may have been made from a shrunk picture. */
static Sampled sample_output(const TallyResults *results, guint index, const TallyImageInfo *whole,
                             TallyRect visible, TallyRect screen) {
  const TallyImageInfo *made = &results->job->source->info;
  g_autoptr(TallySource) layer =
      tally_picture_layer_new(results->rasters->pdata[index], made->width, made->height);
  return sample(layer, tally_shrunk_rect(visible, whole, made), screen);
}

static Sampled sample_limit(const TallyPreviewOutcome *outcome, TallyRect visible,
                            TallyRect screen) {
  return outcome->limit ? sample(outcome->limit, visible, screen) : (Sampled){0};
}

static float selected_share(const Sampled *limit, size_t index) {
  return limit->pixels ? tally_load_share(limit->pixels, limit->info.type, index) : 1;
}

cairo_surface_t *tally_original_surface(TallyScreenColours *colours, TallySource *source,
                                        TallyRect visible, TallyRect screen) {
  g_auto(Sampled) original = sample(source, visible, screen);
  return tally_screen_surface(colours, &original.info, original.pixels);
}

/* GIMP composites layers in linear light. */
static const Babl *light_format(const Babl *space) {
  return babl_format_with_space("RaGaBaA float", space);
}

static TallyLight *lights_of(const Sampled *sampled, const Babl *space) {
  const size_t count = tally_rect_area(tally_image_bounds(&sampled->info));
  TallyLight *lights = g_new(TallyLight, count);
  babl_process(babl_fish(tally_format_of(&sampled->info, space), light_format(space)),
               sampled->pixels, lights, (long)count); /* 32 bits suffice: a preview */
  return lights;
}

static void combine(Sampled *result, const Sampled *original, const Sampled *limit, gboolean adds,
                    const Babl *space) {
  const size_t count = tally_rect_area(tally_image_bounds(&result->info));
  g_autofree TallyLight *over = lights_of(result, space);
  g_autofree TallyLight *under = lights_of(original, space);
  for (size_t i = 0; i < count; i++) {
    const float share = selected_share(limit, i), alpha = under[i].part[TALLY_ALPHA];
    over[i] = adds ? tally_mix(under[i], 1, over[i], share * alpha)
                   : tally_mix(under[i], 1 - share, over[i], share);
    if (adds)
      over[i].part[TALLY_ALPHA] = alpha;
  }
  babl_process(babl_fish(light_format(space), tally_format_of(&result->info, space)), over,
               result->pixels, (long)count); /* 32 bits suffice: a preview */
}

cairo_surface_t *tally_result_surface(TallyScreenColours *colours, TallySource *source,
                                      const TallyPreviewOutcome *outcome, TallyRect visible,
                                      TallyRect screen) {
  const TallyResults *results = outcome->results;
  g_auto(Sampled) result = sample_output(results, 0, &source->info, visible, screen);
  const gboolean aligned = ((TallyRaster *)results->rasters->pdata[0])->info.views <= 1;
  if (aligned && (outcome->limit || outcome->adds)) {
    g_auto(Sampled) original = sample(source, visible, screen);
    g_auto(Sampled) limit = sample_limit(outcome, visible, screen);
    combine(&result, &original, &limit, outcome->adds, tally_screen_stored_format(colours));
  }
  return tally_screen_surface(colours, &result.info, result.pixels);
}

cairo_surface_t *tally_tint_surface(const TallySource *source, const TallyPreviewOutcome *outcome,
                                    TallyRect visible, TallyRect screen) {
  const GPtrArray *rasters = outcome->results->rasters;
  guint index = 0;
  while (index < rasters->len &&
         ((TallyRaster *)rasters->pdata[index])->info.kind != TALLY_OUTPUT_MASK)
    index++;
  if (index == rasters->len)
    return NULL;
  g_auto(Sampled) mask = sample_output(outcome->results, index, &source->info, visible, screen);
  g_auto(Sampled) limit = sample_limit(outcome, visible, screen);
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_A8, screen.width, screen.height);
  for (size_t y = 0, i = 0; y < (size_t)screen.height; y++) {
    uint8_t *row =
        cairo_image_surface_get_data(surface) + y * cairo_image_surface_get_stride(surface);
    for (int x = 0; x < screen.width; x++, i++) {
      const float marked = tally_load_share(mask.pixels, mask.info.type, i * mask.info.bands);
      tally_store_share(row, TALLY_U8, x, 1 - selected_share(&limit, i) * (1 - marked));
    }
  }
  cairo_surface_mark_dirty(surface);
  return surface;
}
