#include "plugins/dialog/dialog.h"

#include "common/base/i18n.h"
#include "plugins/dialog/form.h"
#include "plugins/dialog/preset-bar.h"
#include "plugins/dialog/previewer.h"
#include "plugins/dialog/table.h"
#include "plugins/dialog/view.h"
#include "plugins/gimp/maps.h"

enum { RESPONSE_RESET = 1, WIDTH = 1060, HEIGHT = 660, LEAST_PREVIEW = 280, MARGIN = 12 };

typedef struct {
  TallyCall *call;
  GtkWidget *window, *canvas, *status, *advice, *bands, *table, *presets;
  TallyForm *form;
  TallyView view;
  TallyPreviewer *previewer; /* NULL if the source is too large to hold */
  char **band_names;
  gboolean has_selection, has_own_map;
} Dialog;

static void show_status(const Dialog *dialog, const char *message) {
  gtk_label_set_text(GTK_LABEL(dialog->status), message);
  gtk_widget_set_tooltip_text(dialog->status, message);
}

static void show_advice(const Dialog *dialog) {
  const TallyCall *call = dialog->call;
  const TallyCircumstances circumstances = {
      .is_limited =
          dialog->has_selection && !tally_selection_is_subject(call->drawable, call->options),
      .has_own_map = dialog->has_own_map};
  const char *advice = call->plug_in->advise(call->options, circumstances);
  gtk_label_set_text(GTK_LABEL(dialog->advice), advice);
  gtk_widget_set_tooltip_text(dialog->advice, advice);
}

static void request_preview(const Dialog *dialog) {
  tally_previewer_request(dialog->previewer, tally_view_visible(&dialog->view),
                          tally_view_scale(&dialog->view), dialog->view.tinted);
}

static void update(void *context) {
  const Dialog *dialog = context;
  g_autoptr(GError) error = NULL;
  const char *problem = tally_form_problem(dialog->form);
  if (!problem && !tally_options_check(dialog->call->options, &error))
    problem = error->message;
  if (dialog->presets)
    tally_preset_bar_update(dialog->presets);
  if (dialog->advice)
    show_advice(dialog);
  gtk_dialog_set_response_sensitive(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK, !problem);
  if (problem) {
    show_status(dialog, problem);
  } else if (dialog->previewer) {
    show_status(dialog, _("Computing…"));
    request_preview(dialog);
    gtk_widget_queue_draw(dialog->canvas); /* handles follow at once */
  }
}

/* Keeps the chosen band if it is still there. */
static void offer_bands(Dialog *dialog, char **names) {
  if (dialog->band_names &&
      g_strv_equal((const char *const *)names, (const char *const *)dialog->band_names))
    return;
  g_autofree char *chosen = gtk_combo_box_text_get_active_text(GTK_COMBO_BOX_TEXT(dialog->bands));
  int active = 0;
  gtk_list_store_clear(GTK_LIST_STORE(gtk_combo_box_get_model(GTK_COMBO_BOX(dialog->bands))));
  for (int i = 0; names[i]; i++) {
    gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(dialog->bands), names[i]);
    active = g_strcmp0(chosen, names[i]) == 0 ? i : active;
  }
  gtk_combo_box_set_active(GTK_COMBO_BOX(dialog->bands), active);
  gtk_widget_show(dialog->bands);
  g_strfreev(dialog->band_names);
  dialog->band_names = g_strdupv(names);
}

static void show_outcome(void *context, const TallyPreviewOutcome *outcome) {
  Dialog *dialog = context;
  const TallyResults *results = outcome->results;
  const TallyRaster *raster = results && results->rasters->len ? results->rasters->pdata[0] : NULL;
  tally_view_show(&dialog->view, outcome);
  dialog->view.band = dialog->call->plug_in->band_at ? -1 : dialog->view.band;
  if (raster && raster->info.kind == TALLY_OUTPUT_FEATURES)
    offer_bands(dialog, raster->info.band_names);
  if (dialog->table)
    tally_table_show(dialog->table, results ? results->job->records : NULL);
  if (!tally_form_problem(dialog->form))
    show_status(dialog, outcome->message);
  gtk_widget_queue_draw(dialog->canvas);
}

static void draw(void *context, cairo_t *cr) {
  tally_view_draw(&((Dialog *)context)->view, cr);
}

static void resize(GtkWidget *canvas G_GNUC_UNUSED, const GtkAllocation *size, Dialog *dialog) {
  if (tally_view_resize(&dialog->view, size->width, size->height) &&
      (dialog->call->plug_in->filter->flags & TALLY_FILTER_WINDOWED))
    request_preview(dialog);
}

static gboolean press(GtkWidget *canvas G_GNUC_UNUSED, const GdkEventButton *event,
                      Dialog *dialog) {
  tally_view_press(&dialog->view, event->x, event->y);
  return TRUE;
}

static gboolean move(GtkWidget *canvas, const GdkEventMotion *event, Dialog *dialog) {
  const gboolean drags = (event->state & GDK_BUTTON1_MASK) != 0;
  const TallyMoved moved = drags ? tally_view_drag(&dialog->view, event->x, event->y,
                                                   (event->state & GDK_SHIFT_MASK) != 0)
                                 : TALLY_MOVED_NOTHING;
  if (moved == TALLY_MOVED_OPTIONS)
    tally_form_refresh(dialog->form);
  if (moved == TALLY_MOVED_PICTURE)
    update(dialog);
  if (drags || tally_view_point(&dialog->view, event->x, event->y))
    gtk_widget_queue_draw(canvas);
  return TRUE;
}

/* FALSE if there is no map to click on. */
static gboolean set_clicked(const Dialog *dialog, const int spot[2]) {
  const TallyCall *call = dialog->call;
  const TallyPlugIn *plug_in = call->plug_in;
  if (!plug_in->clicked->applies(call->options)) {
    const char *own = tally_own_map_value(call->drawable, plug_in->clicked_map);
    if (!own)
      return FALSE;
    tally_options_set(call->options, plug_in->clicked_map, own, NULL);
  }
  g_autofree char *text = g_strdup_printf("%d,%d", spot[0], spot[1]);
  return tally_options_set(call->options, plug_in->clicked, text, NULL);
}

static gboolean release(GtkWidget *canvas G_GNUC_UNUSED, const GdkEventButton *event,
                        Dialog *dialog) {
  int spot[2];
  if (!tally_view_release(&dialog->view, event->x, event->y, spot) ||
      !dialog->call->plug_in->clicked)
    return TRUE;
  if (tally_view_centre_figure(&dialog->view, spot) || set_clicked(dialog, spot))
    tally_form_refresh(dialog->form);
  else
    show_status(dialog, _("Choose a depth map, and then click to focus."));
  return TRUE;
}

static void choose_zoom(GtkToggleButton *actual_size, Dialog *dialog) {
  dialog->view.fit = !gtk_toggle_button_get_active(actual_size);
  gtk_widget_queue_draw(dialog->canvas);
  update(dialog);
}

static void choose_split(GtkToggleButton *button, Dialog *dialog) {
  dialog->view.split = gtk_toggle_button_get_active(button);
  gtk_widget_queue_draw(dialog->canvas);
}

static void choose_tint(GtkToggleButton *button, Dialog *dialog) {
  dialog->view.tinted = gtk_toggle_button_get_active(button);
  update(dialog);
}

static void choose_band(GtkComboBox *combo, Dialog *dialog) {
  dialog->view.band = MAX(0, gtk_combo_box_get_active(combo));
  gtk_widget_queue_draw(dialog->canvas);
}

static GtkWidget *view_controls(Dialog *dialog) {
  GtkWidget *box = tally_box_new(GTK_ORIENTATION_HORIZONTAL);
  GtkWidget *fit = tally_pack(box, gtk_radio_button_new_with_mnemonic(NULL, _("_Fit")), FALSE);
  g_signal_connect(
      tally_pack(box,
                 gtk_radio_button_new_with_mnemonic_from_widget(GTK_RADIO_BUTTON(fit), "_100%"),
                 FALSE),
      "toggled", G_CALLBACK(choose_zoom), dialog);
  g_signal_connect(tally_pack(box, gtk_check_button_new_with_mnemonic(_("Split _view")), FALSE),
                   "toggled", G_CALLBACK(choose_split), dialog);
  const char *tint = dialog->call->plug_in->tint_label;
  if (tint)
    g_signal_connect(tally_pack(box, gtk_check_button_new_with_mnemonic(_(tint)), FALSE), "toggled",
                     G_CALLBACK(choose_tint), dialog);
  dialog->bands = gtk_combo_box_text_new();
  gtk_box_pack_end(GTK_BOX(box), dialog->bands, FALSE, FALSE, 0);
  gtk_widget_set_no_show_all(dialog->bands, TRUE);
  gtk_widget_set_tooltip_text(dialog->bands, _("The map that the preview shows."));
  g_signal_connect(dialog->bands, "changed", G_CALLBACK(choose_band), dialog);
  return box;
}

static void add_preview(Dialog *dialog, GtkWidget *column, TallySource *cached) {
  const TallyCall *call = dialog->call;
  tally_view_init(&dialog->view, call->plug_in, cached, call->options,
                  tally_screen_colours_new(dialog->window, call->drawable));
  dialog->previewer = tally_previewer_new(call, cached, show_outcome, dialog);
  dialog->canvas = tally_pack(column, tally_canvas_new(draw, dialog), TRUE);
  gtk_widget_set_size_request(dialog->canvas, LEAST_PREVIEW, LEAST_PREVIEW);
  g_signal_connect(dialog->canvas, "size-allocate", G_CALLBACK(resize), dialog);
  g_signal_connect(dialog->canvas, "button-press-event", G_CALLBACK(press), dialog);
  g_signal_connect(dialog->canvas, "motion-notify-event", G_CALLBACK(move), dialog);
  g_signal_connect(dialog->canvas, "button-release-event", G_CALLBACK(release), dialog);
  g_autofree char *name = gimp_item_get_name(call->drawable);
  if (!call->plug_in->draw_chart)
    tally_pack(column, view_controls(dialog), FALSE);
  if (call->plug_in->advise) {
    const TallyParam *map = call->plug_in->clicked_map;
    dialog->has_selection = !gimp_selection_is_empty(gimp_item_get_image(call->drawable));
    dialog->has_own_map = map && tally_own_map_value(call->drawable, map);
    dialog->advice = tally_pack(column, tally_label_new(NULL), FALSE);
    gtk_label_set_ellipsize(GTK_LABEL(dialog->advice), PANGO_ELLIPSIZE_END);
  }
  if (call->plug_in->filter->flags & TALLY_FILTER_MEASURES)
    dialog->table = tally_pack(column, tally_table_new(name), FALSE);
}

static void build(Dialog *dialog, TallySource *cached) {
  const TallyCall *call = dialog->call;
  dialog->window =
      gimp_dialog_new(_(call->plug_in->filter->label), tally_procedure_name(call->plug_in), NULL, 0,
                      NULL, NULL, _("_Reset"), RESPONSE_RESET, _("_Cancel"), GTK_RESPONSE_CANCEL,
                      _("_OK"), GTK_RESPONSE_OK, NULL);
  gimp_window_set_transient(GTK_WINDOW(dialog->window));
  gtk_window_set_default_size(GTK_WINDOW(dialog->window), WIDTH, HEIGHT);
  gtk_dialog_set_default_response(GTK_DIALOG(dialog->window), GTK_RESPONSE_OK);
  GtkWidget *both = tally_pack(gtk_dialog_get_content_area(GTK_DIALOG(dialog->window)),
                               tally_box_new(GTK_ORIENTATION_HORIZONTAL), TRUE);
  GtkWidget *column = tally_pack(both, tally_box_new(GTK_ORIENTATION_VERTICAL), TRUE);
  gtk_container_set_border_width(GTK_CONTAINER(both), MARGIN);
  dialog->form = tally_form_new(call, update, dialog);
  GtkWidget *side = tally_pack(both, tally_box_new(GTK_ORIENTATION_VERTICAL), FALSE);
  dialog->presets = tally_pack(side, tally_preset_bar_new(call->options, dialog->form), FALSE);
  tally_pack(side, tally_form_widget(dialog->form), TRUE);
  if (cached)
    add_preview(dialog, column, cached);
  dialog->status =
      tally_pack(column, tally_label_new(_("There is not enough memory for a preview.")), FALSE);
  gtk_label_set_ellipsize(GTK_LABEL(dialog->status), PANGO_ELLIPSIZE_END);
}

gboolean tally_dialog_run(TallyCall *call, TallySource *source) {
  /* CUDA starts while the pixels are read, and stays started for the real run. */
  tally_engine_warm_up(call->engine, 0);
  tally_ui_init(tally_procedure_name(call->plug_in));
  g_autoptr(TallySource) cached = tally_source_cache(source, NULL);
  Dialog dialog = {.call = call};
  build(&dialog, cached);
  gtk_widget_show_all(dialog.window);
  update(&dialog);

  int response;
  while ((response = gimp_dialog_run(GIMP_DIALOG(dialog.window))) == RESPONSE_RESET)
    tally_form_reset(dialog.form);
  /* A number that is still being typed takes effect when its field loses the focus. */
  GtkWidget *focused = gtk_window_get_focus(GTK_WINDOW(dialog.window));
  if (focused && GTK_IS_SPIN_BUTTON(focused))
    gtk_spin_button_update(GTK_SPIN_BUTTON(focused));
  dialog.presets = dialog.advice = NULL;
  gtk_widget_destroy(dialog.window);
  gdk_display_flush(gdk_display_get_default());
  g_clear_pointer(&dialog.previewer, tally_previewer_free);
  tally_view_clear(&dialog.view);
  tally_form_free(dialog.form);
  g_strfreev(dialog.band_names);
  return response == GTK_RESPONSE_OK;
}
