#include "plugins/dialog/form.h"

#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/options/shared-params.h"
#include "plugins/gimp/drawable.h"

#include <math.h>

enum { CHECKLIST_HEIGHT = 170, ENTRY_CHARS = 14 };

typedef struct {
  TallyForm *form;
  const TallyParam *param;
  GtkWidget *row, *label, *control;
  GtkAdjustment *slider;
  GPtrArray *parts; /* a checklist's buttons, or the names that a map can have */
  GError *problem;
} Field;

struct TallyForm {
  TallyOptions *options;
  TallyImage image;
  GtkWidget *widget;
  GtkSizeGroup *labels;
  GPtrArray *fields;
  GString *mnemonics; /* the letters in use */
  gboolean showing;   /* widgets are being set from the options, so their signals are not edits */
  void (*changed)(void *context);
  void *context;
};

static void show_value(const Field *field) {
  const TallyOptions *options = field->form->options;
  const TallyParam *param = field->param;
  const char *text = tally_options_text(options, param);
  guint index = 0;
  if (field->slider) {
    gtk_adjustment_set_value(field->slider, tally_options_real(options, param));
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(field->control), tally_options_real(options, param));
  } else if (param->type == TALLY_PARAM_SWITCH) {
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(field->control),
                                 tally_options_int(options, param));
  } else if (param->type == TALLY_PARAM_CHOICE) {
    gtk_combo_box_set_active(GTK_COMBO_BOX(field->control), tally_options_int(options, param));
  } else if (param->type == TALLY_PARAM_CHOICES) {
    g_auto(GStrv) chosen = tally_options_choices(options, param);
    for (; index < field->parts->len; index++)
      gtk_toggle_button_set_active(
          field->parts->pdata[index],
          g_strv_contains((const char *const *)chosen, param->choices[index].name));
  } else if (param->type == TALLY_PARAM_MAP) {
    gtk_combo_box_set_active(
        GTK_COMBO_BOX(field->control),
        g_ptr_array_find_with_equal_func(field->parts, text, g_str_equal, &index) ? (int)index
                                                                                  : -1);
  } else {
    gtk_entry_set_text(GTK_ENTRY(field->control), text);
  }
}

/* Text that is being typed is left as it is. */
static void show_values(TallyForm *form, const Field *edited) {
  form->showing = TRUE;
  for (guint i = 0; i < form->fields->len; i++) {
    const Field *field = form->fields->pdata[i];
    if (!field->problem && (field != edited || field->slider))
      show_value(field);
    gtk_widget_set_sensitive(field->row,
                             !field->param->applies || field->param->applies(form->options));
  }
  form->showing = FALSE;
}

static void edit(Field *field, const char *text) {
  TallyForm *form = field->form;
  if (form->showing)
    return;
  g_clear_error(&field->problem);
  tally_options_set(form->options, field->param, text, &field->problem);
  show_values(form, field);
  form->changed(form->context);
}

static void edit_number(GtkAdjustment *adjustment, Field *field) {
  const double value = gtk_adjustment_get_value(adjustment);
  const double whole =
      field->param->flags & TALLY_PARAM_ODD ? 2 * floor(value / 2) + 1 : round(value);
  edit(field,
       tally_number_text(field->param->type == TALLY_PARAM_REAL ? round(value * 100) / 100 : whole)
           .text);
}

static void edit_switch(GtkToggleButton *button, Field *field) {
  edit(field, gtk_toggle_button_get_active(button) ? "on" : "off");
}

static void edit_choice(GtkComboBox *combo, Field *field) {
  const int index = gtk_combo_box_get_active(combo);
  if (index >= 0)
    edit(field, field->parts ? field->parts->pdata[index] : field->param->choices[index].name);
}

/* Choices keep the order in which they were ticked. */
static void edit_checklist(GtkToggleButton *button G_GNUC_UNUSED, Field *field) {
  g_auto(GStrv) before = tally_options_choices(field->form->options, field->param);
  g_autoptr(GString) list = g_string_new(NULL);
  for (char **name = before; *name; name++)
    if (gtk_toggle_button_get_active(
            field->parts->pdata[tally_param_find_choice(field->param, *name)]))
      g_string_append_printf(list, "%s,", *name);
  for (guint i = 0; i < field->parts->len; i++)
    if (gtk_toggle_button_get_active(field->parts->pdata[i]) &&
        !g_strv_contains((const char *const *)before, field->param->choices[i].name))
      g_string_append_printf(list, "%s,", field->param->choices[i].name);
  edit(field, list->str);
}

static void edit_text(GtkEntry *entry, Field *field) {
  edit(field, gtk_entry_get_text(entry));
}

static void add_number(Field *field) {
  const TallyParam *param = field->param;
  const gboolean real = param->type == TALLY_PARAM_REAL;
  const double step = real ? 0.1 : param->flags & TALLY_PARAM_ODD ? 2 : 1;
  const double slider_end = param->slider_maximum != 0 ? param->slider_maximum : param->maximum;
  GtkAdjustment *exact = GTK_ADJUSTMENT(
      gtk_adjustment_new(param->minimum, param->minimum, param->maximum, step, 10 * step, 0));
  field->slider = GTK_ADJUSTMENT(
      gtk_adjustment_new(param->minimum, param->minimum, slider_end, step, 4 * step, 0));
  gtk_widget_set_can_focus(tally_pack(field->row, tally_slider_new(field->slider), TRUE), FALSE);
  field->control = tally_pack(field->row, gtk_spin_button_new(exact, step, real ? 2 : 0), FALSE);
  g_object_set(field->control, "width-chars", real ? 6 : 4, "activates-default", TRUE, NULL);
  g_signal_connect(exact, "value-changed", G_CALLBACK(edit_number), field);
  g_signal_connect(field->slider, "value-changed", G_CALLBACK(edit_number), field);
}

static void add_combo(Field *field) {
  field->control = tally_pack(
      field->row,
      field->param->type == TALLY_PARAM_MAP ? tally_combo_new() : gtk_combo_box_text_new(), TRUE);
  GtkComboBoxText *combo = GTK_COMBO_BOX_TEXT(field->control);
  for (const TallyChoice *choice = field->param->choices; choice && choice->name; choice++)
    gtk_combo_box_text_append_text(combo, _(choice->label));
  if (field->param->type == TALLY_PARAM_MAP) {
    g_autoptr(GArray) drawables = tally_image_drawables(field->form->image);
    field->parts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(field->parts, g_strdup(""));
    gtk_combo_box_text_append_text(combo, _("None"));
    for (guint i = 0; i < drawables->len; i++) {
      g_ptr_array_add(field->parts, gimp_item_get_name(g_array_index(drawables, TallyItem, i)));
      gtk_combo_box_text_append_text(combo, field->parts->pdata[i + 1]);
    }
    /* A map remembered from another image is not in this one. */
    if (!g_ptr_array_find_with_equal_func(field->parts,
                                          tally_options_text(field->form->options, field->param),
                                          g_str_equal, NULL) &&
        !g_str_has_prefix(tally_options_text(field->form->options, field->param), "id:"))
      tally_options_set(field->form->options, field->param, "", NULL);
  }
  g_signal_connect(combo, "changed", G_CALLBACK(edit_choice), field);
}

static void add_checklist(Field *field) {
  GtkWidget *list = tally_box_new(GTK_ORIENTATION_VERTICAL);
  g_auto(GStrv) usual = g_strsplit(field->param->initial, ",", -1);
  gtk_box_set_spacing(GTK_BOX(list), 0);
  field->parts = g_ptr_array_new();
  for (const TallyChoice *choice = field->param->choices; choice->name; choice++) {
    GtkWidget *button = tally_pack(list, gtk_check_button_new_with_label(_(choice->label)), FALSE);
    g_signal_connect(button, "toggled", G_CALLBACK(edit_checklist), field);
    g_ptr_array_add(field->parts, button);
  }
  for (int i = 0; usual[i]; i++)
    gtk_box_reorder_child(GTK_BOX(list),
                          field->parts->pdata[tally_param_find_choice(field->param, usual[i])], i);
  field->control = tally_pack(field->row, tally_scroller_new(list), TRUE);
  g_object_set(field->control, "height-request", CHECKLIST_HEIGHT, "shadow-type", GTK_SHADOW_IN,
               NULL);
}

static void add_control(Field *field) {
  const TallyParam *param = field->param;
  if (param->type == TALLY_PARAM_SWITCH) {
    field->control = tally_pack(field->row, gtk_check_button_new_with_label(_(param->label)), TRUE);
    g_signal_connect(field->control, "toggled", G_CALLBACK(edit_switch), field);
    return;
  }
  field->label = tally_pack(field->row, tally_label_new(NULL), FALSE);
  gtk_size_group_add_widget(field->form->labels, field->label);
  if (param->type == TALLY_PARAM_CHOICES) {
    add_checklist(field);
  } else if (param->type == TALLY_PARAM_CHOICE || param->type == TALLY_PARAM_MAP) {
    add_combo(field);
  } else if (param->type != TALLY_PARAM_TEXT && !(param->flags & TALLY_PARAM_AUTOMATIC)) {
    add_number(field);
  } else {
    field->control = tally_pack(
        field->row,
        g_object_new(GTK_TYPE_ENTRY, "width-chars", ENTRY_CHARS, "activates-default", TRUE, NULL),
        TRUE);
    g_signal_connect(field->control, "changed", G_CALLBACK(edit_text), field);
  }
}

/* Underlines the first letter that no other widget uses, which works in any translation. */
static void set_title(const Field *field) {
  const TallyParam *param = field->param;
  g_autoptr(GString) title = g_string_new(_(param->label));
  GString *taken = field->form->mnemonics;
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
  gtk_label_set_text_with_mnemonic(GTK_LABEL(field->label), title->str);
  gtk_label_set_mnemonic_widget(GTK_LABEL(field->label), field->control);
}

static void add_field(TallyForm *form, GtkWidget *box, const TallyParam *param) {
  Field *field = g_new(Field, 1);
  const GtkOrientation orientation =
      param->type == TALLY_PARAM_CHOICES ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;
  *field = (Field){
      .form = form, .param = param, .row = tally_pack(box, tally_box_new(orientation), FALSE)};
  g_ptr_array_add(form->fields, field);
  add_control(field);
  if (field->label)
    set_title(field);
  gtk_widget_set_tooltip_text(field->row, _(param->help));
}

static void free_field(void *data) {
  Field *field = data;
  g_clear_pointer(&field->parts, g_ptr_array_unref);
  g_clear_error(&field->problem);
  g_free(field);
}

TallyForm *tally_form_new(TallyOptions *options, TallyImage image, void (*changed)(void *context),
                          void *context) {
  TallyForm *form = g_new(TallyForm, 1);
  GtkWidget *usual = tally_box_new(GTK_ORIENTATION_VERTICAL),
            *advanced = tally_box_new(GTK_ORIENTATION_VERTICAL);
  *form = (TallyForm){options, image, tally_scroller_new(usual),
                      gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL),
                      g_ptr_array_new_with_free_func(free_field),
                      /* Translators: the lower-case mnemonics of OK, Cancel, Reset, Fit, Split
                         view, More options, Save as CSV and Preset. */
                      g_string_new(_("ocrfvmsp")), FALSE, changed, context};
  /* A transform makes no layer, so its filter has an option for what it moves. */
  const gboolean chooses_own_target =
      tally_options_filter(options)->result == TALLY_OUTPUT_TRANSFORM;
  gboolean advanced_in_use = FALSE;
  for (int shared = 0; shared < 2; shared++)
    for (const TallyParam *const *param = tally_options_params(options); *param; param++) {
      const gboolean folded = ((*param)->flags & TALLY_PARAM_ADVANCED) != 0;
      if (((*param)->flags & TALLY_PARAM_NO_WIDGET) || tally_param_is_shared(*param) != shared ||
          (*param == &tally_param_output && chooses_own_target))
        continue;
      add_field(form, folded ? advanced : usual, *param);
      advanced_in_use |= folded && !tally_options_is_default(options, *param);
    }
  GtkWidget *fold = tally_pack(usual, gtk_expander_new_with_mnemonic(_("_More options")), FALSE);
  gtk_container_add(GTK_CONTAINER(fold), advanced);
  gtk_expander_set_expanded(GTK_EXPANDER(fold), advanced_in_use);
  gtk_container_set_border_width(GTK_CONTAINER(usual), TALLY_SPACING);
  show_values(form, NULL);
  return form;
}

void tally_form_free(TallyForm *form) {
  g_ptr_array_unref(form->fields);
  g_object_unref(form->labels);
  g_string_free(form->mnemonics, TRUE);
  g_free(form);
}

GtkWidget *tally_form_widget(const TallyForm *form) {
  return form->widget;
}

const char *tally_form_problem(const TallyForm *form) {
  for (guint i = 0; i < form->fields->len; i++) {
    const Field *field = form->fields->pdata[i];
    if (field->problem)
      return field->problem->message;
  }
  return NULL;
}

void tally_form_refresh(TallyForm *form) {
  for (guint i = 0; i < form->fields->len; i++)
    g_clear_error(&((Field *)form->fields->pdata[i])->problem);
  show_values(form, NULL);
  form->changed(form->context);
}

void tally_form_reset(TallyForm *form) {
  for (guint i = 0; i < form->fields->len; i++)
    tally_options_reset(form->options, ((Field *)form->fields->pdata[i])->param);
  tally_form_refresh(form);
}
