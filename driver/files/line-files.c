#include "driver/files/line-files.h"

#include "common/base/text.h"
#include "draw/overlay.h"
#include "driver/files/mark.h"
#include "driver/files/picture-source.h"

static VipsImage *ink_of(const TallyImageInfo *info, const GArray *strokes) {
  uint8_t *ink = g_malloc(tally_rect_area(tally_image_bounds(info)));
  tally_overlay_ink(strokes, info, tally_image_bounds(info), ink, 1);
  VipsImage *image = vips_image_new_from_memory(ink, tally_rect_area(tally_image_bounds(info)),
                                                info->width, info->height, 1, VIPS_FORMAT_UCHAR);
  g_object_set_data_full(G_OBJECT(image), "pixels", ink, g_free);
  return image;
}

VipsImage *tally_lines_over(TallySource *picture, const GArray *strokes, GError **error) {
  g_autoptr(VipsImage) under = tally_picture_with(tally_picture_decoded(picture), TRUE);
  if (!under) {
    tally_vips_fail(TALLY_ERROR_OUTPUT, error);
    return NULL;
  }
  g_autoptr(VipsImage) ink = ink_of(&picture->info, strokes);
  double samples[4];
  tally_colour_samples(under, tally_overlay_colour, samples);
  g_autoptr(VipsImage) colour =
      vips_image_new_from_image(under, samples, vips_image_get_bands(under));
  /* The result takes its metadata from the first image, so the blend is inserted into the original.
   */
  g_autoptr(VipsImage) blended = NULL;
  VipsImage *result = NULL;
  if (!colour || vips_ifthenelse(ink, colour, under, &blended, "blend", TRUE, NULL) ||
      vips_insert(under, blended, &result, 0, 0, NULL))
    tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  return result;
}

static void append_strokes(GString *text, const GArray *strokes, gboolean whole,
                           const char *format) {
  for (guint i = 0; i < strokes->len; i++) {
    const TallyStroke *stroke = &g_array_index(strokes, TallyStroke, i);
    if (stroke->whole == whole)
      g_string_append_printf(text, format, tally_number_text(stroke->x1).text,
                             tally_number_text(stroke->y1).text, tally_number_text(stroke->x2).text,
                             tally_number_text(stroke->y2).text);
  }
}

/* Coordinates are the report's; the view box puts a pixel's centre on them. */
char *tally_lines_svg(const TallyImageInfo *image, const GArray *strokes) {
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"-0.5 -0.5 %d %d\">\n<!-- " TALLY_MARK_NAMESPACE " -->\n",
                  image->width, image->height, image->width, image->height);
  for (int whole = 1; whole >= 0; whole--) {
    const TallyPen pen = tally_overlay_pen(image, whole);
    g_string_append_printf(
        text, "<g id=\"%s\" stroke=\"red\" stroke-width=\"%s\" stroke-opacity=\"%s\">\n",
        whole ? "lines" : "segments", tally_rounded_text(pen.width, 3).text,
        tally_number_text(pen.opacity).text);
    append_strokes(text, strokes, whole, "<line x1=\"%s\" y1=\"%s\" x2=\"%s\" y2=\"%s\"/>\n");
    g_string_append(text, "</g>\n");
  }
  return g_string_free(g_string_append(text, "</svg>\n"), FALSE);
}

char *tally_lines_mvg(const TallyImageInfo *image, const GArray *strokes) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "viewbox 0 0 %d %d\n# " TALLY_MARK_NAMESPACE "\nfill none\nstroke red\n",
                  image->width, image->height);
  for (int whole = 1; whole >= 0; whole--) {
    const TallyPen pen = tally_overlay_pen(image, whole);
    g_string_append_printf(text, "stroke-width %s\nstroke-opacity %s\n",
                           tally_rounded_text(pen.width, 3).text,
                           tally_number_text(pen.opacity).text);
    append_strokes(text, strokes, whole, "line %s,%s %s,%s\n");
  }
  return g_string_free(text, FALSE);
}
