#include "plugins/dialog/gtk.h"

typedef struct {
  void (*draw)(void *context, cairo_t *cr);
  void *context;
} Painter;

#if GTK_MAJOR_VERSION >= 3

#define DRAW_SIGNAL "draw"

GtkWidget *tally_box_new(GtkOrientation orientation) {
  return gtk_box_new(orientation, TALLY_SPACING);
}

GtkWidget *tally_slider_new(GtkAdjustment *adjustment) {
  return g_object_new(GTK_TYPE_SCALE, "adjustment", adjustment, "width-request", 120, "draw-value",
                      FALSE, NULL);
}

static gboolean paint(GtkWidget *canvas G_GNUC_UNUSED, cairo_t *cr, const Painter *painter) {
  painter->draw(painter->context, cr);
  return TRUE;
}

void tally_ui_init(const char *name) {
  gimp_ui_init(name);
}

GimpColorTransform *tally_monitor_transform(GtkWidget *widget, GimpColorConfig *config,
                                            GimpColorProfile *profile, const Babl *from,
                                            const Babl *to) {
  return gimp_widget_get_color_transform(widget, config, profile, from, to, NULL,
                                         GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, FALSE);
}

#else

#define DRAW_SIGNAL "expose-event"

GtkWidget *tally_box_new(GtkOrientation orientation) {
  return (orientation == GTK_ORIENTATION_HORIZONTAL ? gtk_hbox_new : gtk_vbox_new)(FALSE,
                                                                                   TALLY_SPACING);
}

GtkWidget *tally_slider_new(GtkAdjustment *adjustment) {
  return g_object_new(GTK_TYPE_HSCALE, "adjustment", adjustment, "draw-value", FALSE, NULL);
}

static gboolean paint(GtkWidget *canvas, GdkEventExpose *event G_GNUC_UNUSED,
                      const Painter *painter) {
  cairo_t *cr = gdk_cairo_create(gtk_widget_get_window(canvas));
  painter->draw(painter->context, cr);
  cairo_destroy(cr);
  return TRUE;
}

void tally_ui_init(const char *name) {
  gimp_ui_init(name, TRUE);
}

GimpColorTransform *tally_monitor_transform(GtkWidget *widget, GimpColorConfig *config,
                                            GimpColorProfile *profile, const Babl *from,
                                            const Babl *to) {
  return gimp_widget_get_color_transform(widget, config, profile, from, to);
}

#endif

GtkWidget *tally_label_new(const char *text) {
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);
}

GtkWidget *tally_combo_new(void) {
  GtkWidget *combo = gtk_combo_box_text_new();
  g_autoptr(GList) cells = gtk_cell_layout_get_cells(GTK_CELL_LAYOUT(combo));
  g_object_set(cells->data, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  return combo;
}

GtkWidget *tally_pack(GtkWidget *box, GtkWidget *child, gboolean expand) {
  gtk_box_pack_start(GTK_BOX(box), child, expand, expand, 0);
  return child;
}

GtkWidget *tally_scroller_new(GtkWidget *child) {
  GtkWidget *scroller =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                   "vscrollbar-policy", GTK_POLICY_AUTOMATIC, NULL);
  GtkWidget *viewport = g_object_new(GTK_TYPE_VIEWPORT, "shadow-type", GTK_SHADOW_NONE, NULL);
  gtk_container_add(GTK_CONTAINER(viewport), child);
  gtk_container_add(GTK_CONTAINER(scroller), viewport);
  return scroller;
}

GtkWidget *tally_canvas_new(void (*draw)(void *context, cairo_t *cr), void *context) {
  GtkWidget *canvas = gtk_drawing_area_new();
  Painter *painter = g_memdup2(&(Painter){draw, context}, sizeof *painter);
  g_object_set_data_full(G_OBJECT(canvas), "painter", painter, g_free);
  g_signal_connect(canvas, DRAW_SIGNAL, G_CALLBACK(paint), painter);
  gtk_widget_add_events(canvas,
                        GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK | GDK_POINTER_MOTION_MASK);
  return canvas;
}
