#include "plugins/dialog/brush.h"

#include "common/base/i18n.h"
#include "common/select/strokes.h"
#include "plugins/dialog/view-pointer.h"

/* The brush's width on the screen, so that zooming in makes it finer. */
enum { LEAST_SIZE = 4, USUAL_SIZE = 20, MOST_SIZE = 100, SLIDER_WIDTH = 140 };
enum { LEFT_BUTTON = 1, RIGHT_BUTTON = 3 };
#define STROKE_OPACITY 0.55

struct TallyBrush {
  const TallyView *view;
  GtkWidget *canvas, *avoids;
  GtkAdjustment *size;
  guint button;          /* that is painting, or 0 */
  TallyXY pointer, last; /* on the screen: where it is, and the stroke's last point */
  gboolean has_pointer;
  void (*changed)(void *context);
  void *context;
};

static const char *strokes_of(const TallyBrush *brush) {
  return tally_options_text(brush->view->options, brush->view->plug_in->brushed);
}

static void set_strokes(const TallyBrush *brush, const char *text) {
  tally_options_set(brush->view->options, brush->view->plug_in->brushed, text, NULL);
  gtk_widget_queue_draw(brush->canvas);
}

static double screen_radius(const TallyBrush *brush) {
  return gtk_adjustment_get_value(brush->size) / 2;
}

/* Adds the pixel under the pointer to the strokes, after some other text. */
static void add_point(TallyBrush *brush, const char *before) {
  const TallyXY point = tally_view_to_source(brush->view, brush->pointer);
  g_autofree char *text = g_strdup_printf("%s%s,%d,%d", strokes_of(brush), before,
                                          (int)floor(point.x), (int)floor(point.y));
  set_strokes(brush, text);
  brush->last = brush->pointer;
}

static gboolean press(GtkWidget *canvas G_GNUC_UNUSED, const GdkEventButton *event,
                      TallyBrush *brush) {
  if (brush->button)
    return TRUE;
  if ((event->button != LEFT_BUTTON && event->button != RIGHT_BUTTON) ||
      (event->state & GDK_SHIFT_MASK) || tally_view_is_on_divider(brush->view, event->x))
    return FALSE;
  const gboolean swapped = event->button == RIGHT_BUTTON || (event->state & GDK_CONTROL_MASK),
                 avoids = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(brush->avoids)) != swapped;
  const int radius = (int)ceil(screen_radius(brush) / tally_view_scale(brush->view));
  g_autofree char *start =
      g_strdup_printf("%s%d", *strokes_of(brush) ? ";" : "", avoids ? -radius : radius);
  brush->button = event->button;
  brush->pointer = (TallyXY){event->x, event->y};
  add_point(brush, start);
  return TRUE;
}

static gboolean move(GtkWidget *canvas, const GdkEventMotion *event, TallyBrush *brush) {
  brush->pointer = (TallyXY){event->x, event->y};
  brush->has_pointer = TRUE;
  /* Closer points would lengthen the text, and not change the stroke. */
  if (brush->button && tally_distance(brush->last, brush->pointer) > screen_radius(brush) / 2)
    add_point(brush, "");
  gtk_widget_queue_draw(canvas);
  return brush->button != 0;
}

static gboolean release(GtkWidget *canvas G_GNUC_UNUSED, const GdkEventButton *event,
                        TallyBrush *brush) {
  if (event->button != brush->button)
    return brush->button != 0;
  if (tally_distance(brush->last, brush->pointer) > 0)
    add_point(brush, "");
  brush->button = 0;
  brush->changed(brush->context);
  return TRUE;
}

static gboolean leave(GtkWidget *canvas, const GdkEventCrossing *event G_GNUC_UNUSED,
                      TallyBrush *brush) {
  brush->has_pointer = FALSE;
  gtk_widget_queue_draw(canvas);
  return FALSE;
}

static void undo(GtkButton *button G_GNUC_UNUSED, const TallyBrush *brush) {
  if (brush->button) /* the keys reach it in the middle of a stroke */
    return;
  const char *all = strokes_of(brush), *last = strrchr(all, ';');
  g_autofree char *others = g_strndup(all, last ? last - all : 0);
  set_strokes(brush, others);
  brush->changed(brush->context);
}

static void clear(GtkButton *button G_GNUC_UNUSED, const TallyBrush *brush) {
  set_strokes(brush, "");
  brush->changed(brush->context);
}

static void draw_strokes(const TallyBrush *brush, cairo_t *cr) {
  const TallyXY origin = tally_view_origin(brush->view);
  const double scale = tally_view_scale(brush->view);
  g_autoptr(GArray) segments = tally_parse_strokes(strokes_of(brush), NULL);
  cairo_push_group(cr); /* so that they are no darker where they overlap */
  cairo_translate(cr, origin.x + scale / 2, origin.y + scale / 2);
  cairo_scale(cr, scale, scale);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  for (guint i = 0; i < segments->len; i++) {
    const TallyBrushSegment *segment = &g_array_index(segments, TallyBrushSegment, i);
    cairo_set_source_rgb(cr, segment->avoids, !segment->avoids, 0);
    cairo_set_line_width(cr, 2 * segment->radius);
    cairo_move_to(cr, segment->from_x, segment->from_y);
    cairo_line_to(cr, segment->to_x, segment->to_y);
    cairo_stroke(cr);
  }
  cairo_pop_group_to_source(cr);
  cairo_paint_with_alpha(cr, STROKE_OPACITY);
}

void tally_brush_draw(const TallyBrush *brush, cairo_t *cr) {
  draw_strokes(brush, cr);
  if (brush->has_pointer)
    tally_draw_ring(cr, brush->pointer, screen_radius(brush));
}

static GtkWidget *add_control(GtkWidget *row, GtkWidget *control, const char *tip) {
  gtk_widget_set_tooltip_text(tally_pack(row, control, FALSE), tip);
  gtk_widget_set_receives_default(control, FALSE); /* Enter means OK */
  return control;
}

static void add_controls(TallyBrush *brush, GtkWidget *row) {
  tally_pack(row, tally_label_new(_("Paint:")), FALSE);
  GtkWidget *wants = add_control(row, gtk_radio_button_new_with_label(NULL, _("This")),
                                 _("Paint examples of what to select, in green."));
  brush->avoids = add_control(
      row, gtk_radio_button_new_with_label_from_widget(GTK_RADIO_BUTTON(wants), _("Not this")),
      _("Paint examples of what to leave out, in red. Ctrl or the right button swaps the brush."));
  tally_pack(row, tally_label_new(_("Size:")), FALSE);
  gtk_widget_set_size_request(
      add_control(row, tally_slider_new(brush->size),
                  _("The brush's width on the screen. Zoom in for finer work.")),
      SLIDER_WIDTH, -1);
  GtkWidget *undoes = add_control(row, gtk_button_new_with_label(_("Undo stroke")),
                                  _("Take back the last stroke. So does Ctrl+Z."));
  GtkWidget *clears =
      add_control(row, gtk_button_new_with_label(_("Clear")), _("Remove all the strokes."));
  g_signal_connect(undoes, "clicked", G_CALLBACK(undo), brush);
  g_signal_connect(clears, "clicked", G_CALLBACK(clear), brush);
  g_autoptr(GObject) keys = G_OBJECT(gtk_accel_group_new());
  gtk_window_add_accel_group(GTK_WINDOW(gtk_widget_get_toplevel(row)), GTK_ACCEL_GROUP(keys));
  gtk_widget_add_accelerator(undoes, "clicked", GTK_ACCEL_GROUP(keys), 'z', GDK_CONTROL_MASK, 0);
}

TallyBrush *tally_brush_new(GtkWidget *box, GtkWidget *canvas, const TallyView *view,
                            void (*changed)(void *context), void *context) {
  TallyBrush *brush = g_new(TallyBrush, 1);
  *brush = (TallyBrush){
      .view = view,
      .canvas = canvas,
      .size = GTK_ADJUSTMENT(gtk_adjustment_new(USUAL_SIZE, LEAST_SIZE, MOST_SIZE, 1, 10, 0)),
      .changed = changed,
      .context = context};
  GtkWidget *row = tally_pack(box, tally_box_new(GTK_ORIENTATION_HORIZONTAL), FALSE);
  g_object_set_data_full(G_OBJECT(row), "brush", brush, g_free);
  add_controls(brush, row);
  gtk_widget_add_events(canvas, GDK_LEAVE_NOTIFY_MASK);
  g_signal_connect(canvas, "button-press-event", G_CALLBACK(press), brush);
  g_signal_connect(canvas, "motion-notify-event", G_CALLBACK(move), brush);
  g_signal_connect(canvas, "button-release-event", G_CALLBACK(release), brush);
  g_signal_connect(canvas, "leave-notify-event", G_CALLBACK(leave), brush);
  return brush;
}
