#include "plugins/dialog/menu.h"

#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/lens/params.h"
#include "common/options/shared-params.h"
#include "common/texture/params.h"
#include "cuda/device.h"
#include "plugins/gimp/live.h"
#include "plugins/gimp/maps.h"

enum { FEWEST_BLADES = 3, BLADES_IN_A_ROW = 4 };

gboolean tally_menu_offers(const TallyMenu *menu, const char *value) {
  return g_ptr_array_find_with_equal_func(menu->values, value, g_str_equal, NULL);
}

static void offer(TallyMenu *menu, const char *value, const char *label) {
  if (tally_menu_offers(menu, value))
    return;
  g_ptr_array_add(menu->values, g_strdup(value));
  gtk_combo_box_text_append_text(GTK_COMBO_BOX_TEXT(menu->combo), label);
}

static void offer_maps(TallyMenu *menu, const TallyParam *param, TallyItem drawable) {
  g_autoptr(GArray) maps = tally_map_choices(drawable, param);
  for (guint i = 0; i < maps->len; i++) {
    const TallyMapChoice *map = &g_array_index(maps, TallyMapChoice, i);
    offer(menu, map->value, map->label);
  }
}

static void offer_channels(TallyMenu *menu, TallyItem drawable) {
  offer(menu, "luma", _("Brightness (luma)"));
  if (gimp_drawable_is_rgb(AS_DRAWABLE(drawable))) {
    offer(menu, "red", _("Red"));
    offer(menu, "green", _("Green"));
    offer(menu, "blue", _("Blue"));
    offer(menu, "all", _("Each colour"));
  }
  if (gimp_drawable_has_alpha(AS_DRAWABLE(drawable)))
    offer(menu, "alpha", _("Alpha"));
}

static void offer_devices(TallyMenu *menu) {
  offer(menu, "auto", _("Automatic"));
  offer(menu, "cpu", "CPU");
  offer(menu, "cuda", "GPU (CUDA)");
}

static void offer_blades(TallyMenu *menu) {
  offer(menu, "0", _("Round"));
  for (int blades = FEWEST_BLADES; blades <= (int)tally_param_blades.maximum; blades++)
    offer(menu, tally_number_text(blades).text, tally_number_text(blades).text);
  gtk_combo_box_set_wrap_width(GTK_COMBO_BOX(menu->combo), BLADES_IN_A_ROW);
}

gboolean tally_param_has_menu(const TallyParam *param) {
  return param->type == TALLY_PARAM_CHOICE || param->type == TALLY_PARAM_MAP ||
         param == &tally_param_channel || param == &tally_param_device ||
         param == &tally_param_blades;
}

TallyMenu *tally_menu_new(const TallyParam *param, const TallyCall *call) {
  TallyMenu *menu = g_new(TallyMenu, 1);
  *menu = (TallyMenu){tally_combo_new(), g_ptr_array_new_with_free_func(g_free)};
  for (const TallyChoice *choice = param->choices; choice && choice->name; choice++)
    if (choice != &tally_param_output.choices[TALLY_TO_FILTER] ||
        tally_offers_live_filter(call->plug_in))
      offer(menu, choice->name, _(choice->label));
  if (param->type == TALLY_PARAM_MAP)
    offer_maps(menu, param, call->drawable);
  else if (param == &tally_param_channel)
    offer_channels(menu, call->drawable);
  else if (param == &tally_param_device)
    offer_devices(menu);
  else if (param == &tally_param_blades)
    offer_blades(menu);
  return menu;
}

void tally_menu_free(TallyMenu *menu) {
  g_ptr_array_unref(menu->values);
  g_free(menu);
}

void tally_menu_show(TallyMenu *menu, const char *value) {
  guint index = 0;
  offer(menu, value, value);
  g_ptr_array_find_with_equal_func(menu->values, value, g_str_equal, &index);
  gtk_combo_box_set_active(GTK_COMBO_BOX(menu->combo), (int)index);
}

const char *tally_menu_chosen(const TallyMenu *menu) {
  const int index = gtk_combo_box_get_active(GTK_COMBO_BOX(menu->combo));
  return index < 0 ? NULL : menu->values->pdata[index];
}

void tally_menu_add_gpus(TallyMenu *menu) {
  g_autoptr(GArray) gpus = tally_cuda_list(NULL);
  for (guint i = 0; gpus && gpus->len > 1 && i < gpus->len; i++) {
    g_autofree char *value = g_strdup_printf("cuda:%u", i);
    g_autofree char *label =
        g_strdup_printf("GPU %u: %s", i, g_array_index(gpus, TallyGpuInfo, i).name);
    offer(menu, value, label);
  }
}
