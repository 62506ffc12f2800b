#include "plugins/dialog/help.h"

#include "common/base/i18n.h"
#include "common/base/installed.h"

enum { RESPONSE_GUIDE = 1, WIDTH = 560, HEIGHT = 600, MARGIN = 12 };

static void add_topic(GtkTextBuffer *buffer, const char *title, const char *text) {
  GtkTextIter end;
  g_autofree char *paragraph = g_strconcat("\n", text, "\n\n", NULL);
  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name(buffer, &end, title, -1, "title", NULL);
  gtk_text_buffer_insert(buffer, &end, paragraph, -1);
}

static GtkWidget *text_new(const TallyPlugIn *plug_in, const GPtrArray *params) {
  GtkWidget *text = g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                                 "wrap-mode", GTK_WRAP_WORD, "left-margin", MARGIN, "right-margin",
                                 MARGIN, "pixels-above-lines", 2, NULL);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(text));
  g_autofree char *purpose = g_strconcat(_(plug_in->filter->help), ".", NULL);
  gtk_text_buffer_create_tag(buffer, "title", "weight", PANGO_WEIGHT_BOLD, NULL);
  add_topic(buffer, _(plug_in->filter->label), purpose);
  if (plug_in->brushed)
    add_topic(buffer, _("Preview"),
              _("Paint on it to give examples; Ctrl or the right button swaps the brush. Turn the "
                "mouse wheel to zoom, and drag with Shift or the middle button to move about."));
  else if (!plug_in->draw_chart)
    add_topic(buffer, _("Preview"),
              _("Turn the mouse wheel over it to zoom, and drag it to move about. Judge fine "
                "detail at 100%. Split view compares the result with the original."));
  for (guint i = 0; i < params->len; i++) {
    const TallyParam *param = params->pdata[i];
    add_topic(buffer, _(param->label), _(param->help));
  }
  return text;
}

static void open_guide(GtkWidget *window, const TallyPlugIn *plug_in) {
  g_autofree char *folder = tally_beside_library("tally-docs", DOCDIR "/docs");
  g_autoptr(GFile) page = g_file_new_build_filename(folder, "guide", plug_in->guide, NULL);
  g_autofree char *uri = g_file_get_uri(page);
  g_autofree char *path = g_file_get_parse_name(page);
  g_autoptr(GError) error = NULL;
  if (g_app_info_launch_default_for_uri(uri, NULL, &error))
    return;
  g_prefix_error(&error, _("The guide, “%s”, could not be opened: "), path);
  tally_show_error(window, error);
}

static void respond(GtkWidget *window, int response, const TallyPlugIn *plug_in) {
  if (response == RESPONSE_GUIDE)
    open_guide(window, plug_in);
  else
    gtk_widget_hide(window);
}

GtkWidget *tally_help_new(GtkWidget *parent, const TallyPlugIn *plug_in, const GPtrArray *params) {
  g_autofree char *title = g_strdup_printf(_("Help for %s"), _(plug_in->filter->label));
  GtkWidget *window = gtk_dialog_new_with_buttons(
      title, GTK_WINDOW(parent), GTK_DIALOG_DESTROY_WITH_PARENT, _("Open the _Guide"),
      RESPONSE_GUIDE, _("_Close"), GTK_RESPONSE_CLOSE, NULL);
  GtkWidget *content = gtk_dialog_get_content_area(GTK_DIALOG(window));
  GtkWidget *scroller =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_AUTOMATIC,
                   "shadow-type", GTK_SHADOW_IN, "border-width", MARGIN, NULL);
  gtk_container_add(GTK_CONTAINER(tally_pack(content, scroller, TRUE)), text_new(plug_in, params));
  gtk_widget_show_all(content);
  gtk_window_set_default_size(GTK_WINDOW(window), WIDTH, HEIGHT);
  g_signal_connect(window, "response", G_CALLBACK(respond), (void *)plug_in);
  g_signal_connect(window, "delete-event", G_CALLBACK(gtk_widget_hide_on_delete), NULL);
  return window;
}
