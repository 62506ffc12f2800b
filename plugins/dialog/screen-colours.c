#include "plugins/dialog/screen-colours.h"

#include "plugins/gimp/drawable.h"

struct TallyScreenColours {
  const Babl *stored;
  const Babl *managed;           /* what the transform takes */
  GimpColorTransform *transform; /* NULL where none is needed */
};

TallyScreenColours *tally_screen_colours_new(GtkWidget *widget, TallyItem drawable) {
  TallyScreenColours *colours = g_new0(TallyScreenColours, 1);
  colours->stored = tally_drawable_format(drawable);
  if (!gimp_item_is_layer(drawable)) /* masks and channels have no profile */
    return colours;
  GimpColorConfig *config = gimp_get_color_configuration();
  GimpColorProfile *profile = gimp_image_get_effective_color_profile(gimp_item_get_image(drawable));
  TallyImageInfo info =
      tally_picture_info(1, 1, gimp_color_profile_is_gray(profile) ? 2 : 4, TALLY_F32);
  info.linear = tally_format_is_linear(colours->stored);
  colours->managed = tally_format_of(&info, colours->stored);
  colours->transform =
      tally_monitor_transform(widget, config, profile, colours->managed, babl_format("R'G'B'A u8"));
  g_object_unref(profile);
  g_object_unref(config);
  return colours;
}

void tally_screen_colours_free(TallyScreenColours *colours) {
  if (colours)
    g_clear_object(&colours->transform);
  g_free(colours);
}

const Babl *tally_screen_stored_format(const TallyScreenColours *colours) {
  return colours->stored;
}

cairo_surface_t *tally_screen_surface(TallyScreenColours *colours, const TallyImageInfo *info,
                                      const void *pixels) {
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, info->width, info->height);
  const long count = (long)info->width * info->height; /* 32 bits suffice: a preview */
  const Babl *format = tally_format_of(info, colours->stored);
  g_autofree void *shown = NULL;
  /* An anaglyph of a grey image has colours that its profile does not describe. */
  if (colours->transform && info->bands <= babl_format_get_n_components(colours->managed)) {
    g_autofree void *managed = g_malloc_n(count, babl_format_get_bytes_per_pixel(colours->managed));
    babl_process(babl_fish(format, colours->managed), pixels, managed, count);
    format = babl_format("R'G'B'A u8");
    pixels = shown = g_malloc_n(count, 4);
    gimp_color_transform_process_pixels(colours->transform, colours->managed, managed, format,
                                        shown, count);
  }
  babl_process(babl_fish(format, babl_format("cairo-ARGB32")), pixels,
               cairo_image_surface_get_data(surface), count);
  cairo_surface_mark_dirty(surface);
  return surface;
}
