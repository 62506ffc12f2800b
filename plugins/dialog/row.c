#include "plugins/dialog/row.h"

#include "common/base/i18n.h"
#include "common/base/text.h"
#include "plugins/gimp/plug-in.h"

#include <math.h>

enum { CHECKLIST_HEIGHT = 170, MENU_WIDTH = 260, ENTRY_CHARS = 14, NUMBER_CHARS = 7 };

static double slider_end(const TallyParam *param) {
  return param->slider_maximum != 0 ? param->slider_maximum : param->maximum;
}

static int decimals_of(const TallyParam *param) {
  if (param->type != TALLY_PARAM_REAL)
    return 0;
  return slider_end(param) <= 1 ? 3 : 2;
}

static TallyNumberText as_shown(const TallyParam *param, double number) {
  const double scale = pow(10, decimals_of(param));
  return tally_number_text(param->flags & TALLY_PARAM_ODD ? 2 * floor(number / 2) + 1
                                                          : round(number * scale) / scale);
}

void tally_set_as_shown(TallyOptions *options, const TallyParam *param, double number) {
  tally_options_set(options, param,
                    as_shown(param, CLAMP(number, param->minimum, param->maximum)).text, NULL);
}

void tally_row_show_value(const TallyRow *row) {
  const TallyOptions *options = row->owner->options;
  const TallyParam *param = row->param;
  const char *text = tally_options_text(options, param);
  if (row->slider) {
    gtk_adjustment_set_value(row->slider, tally_options_real(options, param));
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(row->control), tally_options_real(options, param));
  } else if (param->type == TALLY_PARAM_SWITCH) {
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(row->control),
                                 tally_options_int(options, param));
  } else if (row->menu) {
    tally_menu_show(row->menu, text);
  } else if (param->type == TALLY_PARAM_CHOICES) {
    g_auto(GStrv) chosen = tally_options_choices(options, param);
    for (guint index = 0; index < row->parts->len; index++)
      gtk_toggle_button_set_active(
          row->parts->pdata[index],
          g_strv_contains((const char *const *)chosen, param->choices[index].name));
  } else {
    gtk_entry_set_text(GTK_ENTRY(row->control), text);
  }
}

static void edit(TallyRow *row, const char *text) {
  row->owner->edit(row->owner->context, row, text);
}

static void edit_number(GtkAdjustment *adjustment, TallyRow *row) {
  edit(row, as_shown(row->param, gtk_adjustment_get_value(adjustment)).text);
}

static void edit_switch(GtkToggleButton *button, TallyRow *row) {
  edit(row, gtk_toggle_button_get_active(button) ? "on" : "off");
}

static void edit_choice(GtkComboBox *combo G_GNUC_UNUSED, TallyRow *row) {
  const char *value = tally_menu_chosen(row->menu);
  if (value)
    edit(row, value);
}

/* Choices keep the order in which they were ticked. */
static void edit_checklist(GtkToggleButton *button G_GNUC_UNUSED, TallyRow *row) {
  g_auto(GStrv) before = tally_options_choices(row->owner->options, row->param);
  g_autoptr(GString) list = g_string_new(NULL);
  for (char **name = before; *name; name++)
    if (gtk_toggle_button_get_active(row->parts->pdata[tally_param_find_choice(row->param, *name)]))
      g_string_append_printf(list, "%s,", *name);
  for (guint i = 0; i < row->parts->len; i++)
    if (gtk_toggle_button_get_active(row->parts->pdata[i]) &&
        !g_strv_contains((const char *const *)before, row->param->choices[i].name))
      g_string_append_printf(list, "%s,", row->param->choices[i].name);
  edit(row, list->str);
}

static void edit_text(GtkEntry *entry, TallyRow *row) {
  edit(row, gtk_entry_get_text(entry));
}

static void add_number(TallyRow *row) {
  const TallyParam *param = row->param;
  const gboolean real = param->type == TALLY_PARAM_REAL;
  const double real_step = slider_end(param) <= 1 ? 0.01 : 0.1,
               whole_step = param->flags & TALLY_PARAM_ODD ? 2 : 1,
               step = real ? real_step : whole_step;
  GtkAdjustment *exact = GTK_ADJUSTMENT(
      gtk_adjustment_new(param->minimum, param->minimum, param->maximum, step, 10 * step, 0));
  row->slider = GTK_ADJUSTMENT(
      gtk_adjustment_new(param->minimum, param->minimum, slider_end(param), step, 4 * step, 0));
  tally_pack(row->box, tally_slider_new(row->slider), TRUE);
  row->control = tally_pack(row->box, tally_spin_new(exact, decimals_of(param)), FALSE);
  g_object_set(row->control, "width-chars", NUMBER_CHARS, "activates-default", TRUE, NULL);
  g_signal_connect(exact, "value-changed", G_CALLBACK(edit_number), row);
  g_signal_connect(row->slider, "value-changed", G_CALLBACK(edit_number), row);
}

static void add_menu(TallyRow *row) {
  TallyOptions *options = row->owner->options;
  const char *value = tally_options_text(options, row->param);
  row->menu = tally_menu_new(row->param, row->owner->call);
  row->control = tally_pack(row->box, row->menu->combo, TRUE);
  gtk_widget_set_size_request(row->control, MENU_WIDTH, -1);
  /* A map remembered from another image is not in this one. */
  if (row->param->type == TALLY_PARAM_MAP && !tally_menu_offers(row->menu, value) &&
      !g_str_has_prefix(value, "id:"))
    tally_options_reset(options, row->param);
  g_signal_connect(row->control, "changed", G_CALLBACK(edit_choice), row);
}

static void add_checklist(TallyRow *row) {
  GtkWidget *list = tally_box_new(GTK_ORIENTATION_VERTICAL);
  g_auto(GStrv) usual = g_strsplit(row->param->initial, ",", -1);
  gtk_box_set_spacing(GTK_BOX(list), 0);
  row->parts = g_ptr_array_new();
  for (const TallyChoice *choice = row->param->choices; choice->name; choice++) {
    GtkWidget *button = tally_pack(list, gtk_check_button_new_with_label(_(choice->label)), FALSE);
    g_signal_connect(button, "toggled", G_CALLBACK(edit_checklist), row);
    g_ptr_array_add(row->parts, button);
  }
  for (int i = 0; usual[i]; i++)
    gtk_box_reorder_child(GTK_BOX(list),
                          row->parts->pdata[tally_param_find_choice(row->param, usual[i])], i);
  row->control = tally_pack(row->box, tally_scroller_new(list), TRUE);
  g_object_set(row->control, "height-request", CHECKLIST_HEIGHT, "shadow-type", GTK_SHADOW_IN,
               NULL);
}

static void add_control(TallyRow *row) {
  const TallyParam *param = row->param;
  if (param->type == TALLY_PARAM_SWITCH) {
    row->control = tally_pack(row->box, gtk_check_button_new_with_label(_(param->label)), TRUE);
    g_signal_connect(row->control, "toggled", G_CALLBACK(edit_switch), row);
    return;
  }
  row->label = tally_pack(row->box, tally_label_new(NULL), FALSE);
  gtk_size_group_add_widget(row->owner->labels, row->label);
  if (param->type == TALLY_PARAM_CHOICES) {
    add_checklist(row);
  } else if (tally_param_has_menu(param)) {
    add_menu(row);
  } else if (param->type != TALLY_PARAM_TEXT && !(param->flags & TALLY_PARAM_AUTOMATIC)) {
    add_number(row);
  } else {
    row->control = tally_pack(
        row->box,
        g_object_new(GTK_TYPE_ENTRY, "width-chars", ENTRY_CHARS, "activates-default", TRUE, NULL),
        TRUE);
    g_signal_connect(row->control, "changed", G_CALLBACK(edit_text), row);
  }
}

/* Underlines the first letter that no other widget uses, which works in any translation. */
static void set_title(const TallyRow *row) {
  const TallyParam *param = row->param;
  g_autoptr(GString) title = g_string_new(_(param->label));
  GString *taken = row->owner->mnemonics;
  size_t at = 0;
  while (at < title->len &&
         (!g_ascii_isalpha(title->str[at]) || strchr(taken->str, g_ascii_tolower(title->str[at]))))
    at++;
  if (at < title->len && param->type != TALLY_PARAM_CHOICES) {
    g_string_append_c(taken, g_ascii_tolower(title->str[at]));
    g_string_insert_c(title, (gssize)at, '_');
  }
  if (param->unit)
    g_string_append_printf(title, " (%s)", _(param->unit));
  gtk_label_set_text_with_mnemonic(GTK_LABEL(row->label), title->str);
  gtk_label_set_mnemonic_widget(GTK_LABEL(row->label), row->control);
}

TallyRow *tally_row_new(const TallyRowOwner *owner, GtkWidget *box, const TallyParam *param) {
  TallyRow *row = g_new(TallyRow, 1);
  const GtkOrientation orientation =
      param->type == TALLY_PARAM_CHOICES ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;
  *row = (TallyRow){
      .owner = owner, .param = param, .box = tally_pack(box, tally_box_new(orientation), FALSE)};
  add_control(row);
  if (row->label)
    set_title(row);
  gtk_widget_set_tooltip_text(row->box, _(param->help));
  return row;
}

void tally_row_free(TallyRow *row) {
  g_clear_pointer(&row->parts, g_ptr_array_unref);
  g_clear_pointer(&row->menu, tally_menu_free);
  g_clear_error(&row->problem);
  g_free(row);
}
