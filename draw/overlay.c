#include "draw/overlay.h"

enum { PATCH = 2048 /* cairo's surfaces and coordinates are limited */ };

const double tally_overlay_colour[4] = {1, 0, 0, 1};

TallyPen tally_overlay_pen(const TallyImageInfo *image, gboolean whole) {
  const double unit = fmax(1, MAX(image->width, image->height) / 1200.0);
  return whole ? (TallyPen){unit, 0.3} : (TallyPen){2 * unit, 1};
}

void tally_draw_overlay(cairo_t *cr, const GArray *strokes, const TallyImageInfo *image) {
  for (guint i = 0; i < strokes->len; i++) {
    const TallyStroke *stroke = &g_array_index(strokes, TallyStroke, i);
    const TallyPen pen = tally_overlay_pen(image, stroke->whole);
    cairo_set_source_rgba(cr, tally_overlay_colour[0], tally_overlay_colour[1],
                          tally_overlay_colour[2], pen.opacity);
    cairo_set_line_width(cr, pen.width);
    cairo_move_to(cr, stroke->x1 + 0.5, stroke->y1 + 0.5);
    cairo_line_to(cr, stroke->x2 + 0.5, stroke->y2 + 0.5);
    cairo_stroke(cr);
  }
}

static void ink_patch(const GArray *strokes, const TallyImageInfo *image, TallyRect patch,
                      TallyRect rect, uint8_t *ink, size_t stride) {
  g_autoptr(cairo_surface_t) surface =
      cairo_image_surface_create(CAIRO_FORMAT_A8, patch.width, patch.height);
  g_autoptr(cairo_t) cr = cairo_create(surface);
  cairo_translate(cr, -patch.x, -patch.y);
  tally_draw_overlay(cr, strokes, image);
  cairo_surface_flush(surface);
  for (int y = 0; y < patch.height; y++) {
    const uint8_t *row =
        cairo_image_surface_get_data(surface) + (size_t)y * cairo_image_surface_get_stride(surface);
    for (int x = 0; x < patch.width; x++)
      ink[tally_rect_index(rect, patch.x + x, patch.y + y) * stride] = row[x];
  }
}

void tally_overlay_ink(const GArray *strokes, const TallyImageInfo *image, TallyRect rect,
                       uint8_t *ink, size_t stride) {
  for (int y = rect.y; y < rect.y + rect.height; y += PATCH)
    for (int x = rect.x; x < rect.x + rect.width; x += PATCH)
      ink_patch(strokes, image, tally_rect_intersect(rect, (TallyRect){x, y, PATCH, PATCH}), rect,
                ink, stride);
}

typedef struct {
  TallySource source;
  GArray *strokes;
} Overlay;

static gboolean read_overlay(TallySource *source, TallyRect rect, void *pixels,
                             GError **error G_GNUC_UNUSED) {
  uint8_t *samples = pixels;
  for (size_t i = 0; i < 4 * tally_rect_area(rect); i++)
    samples[i] = (uint8_t)(255 * tally_overlay_colour[i % 4]);
  tally_overlay_ink(((Overlay *)source)->strokes, &source->info, rect, samples + 3, 4);
  return TRUE;
}

static void free_overlay(TallySource *source) {
  g_array_unref(((Overlay *)source)->strokes);
  g_free(source);
}

TallySource *tally_overlay_layer_new(GArray *strokes, const TallyImageInfo *image) {
  const Overlay overlay = {{tally_picture_info(image->width, image->height, 4, TALLY_U8),
                            read_overlay, free_overlay, NULL, NULL},
                           g_array_ref(strokes)};
  return g_memdup2(&overlay, sizeof overlay);
}
