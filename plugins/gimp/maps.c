#include "plugins/gimp/maps.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/options/shared-params.h"
#include "common/splat/params.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/embedded.h"
#include "plugins/gimp/shown.h"

#define SUBJECT "subject"
#define SELECTION "selection"
#define LAYER_MASK "layer-mask"

static gboolean is_subject(const TallyParam *param) {
  return g_str_equal(param->name, SUBJECT);
}

static TallyItem find_named(TallyImage image, const char *name) {
  g_autoptr(GArray) all = tally_image_drawables(image);
  for (guint i = 0; i < all->len; i++) {
    g_autofree char *own = gimp_item_get_name(g_array_index(all, TallyItem, i));
    if (g_str_equal(own, name))
      return g_array_index(all, TallyItem, i);
  }
  return TALLY_NONE;
}

static TallyItem selection_over(TallyItem drawable) {
  TallyImage image = gimp_item_get_image(drawable);
  return gimp_selection_is_empty(image) ? TALLY_NONE : AS_ITEM(gimp_image_get_selection(image));
}

static TallyItem find_map(TallyItem drawable, const TallyParam *param, const char *name) {
  TallyItem named = find_named(gimp_item_get_image(drawable), name);
  if (named)
    return named;
  if (is_subject(param) && g_str_equal(name, SELECTION))
    return selection_over(drawable);
  if (is_subject(param) && g_str_equal(name, LAYER_MASK))
    return tally_mask_of(drawable);
  /* "id:" tells an ID from a layer that is named with a number. */
  int id;
  return tally_parse_integers(name + (g_str_has_prefix(name, "id:") ? strlen("id:") : 0), 1, &id)
             ? tally_drawable_by_id(id)
             : TALLY_NONE;
}

static void explain_missing(const TallyParam *param, const char *name, GError **error) {
  if (is_subject(param) && g_str_equal(name, SELECTION))
    tally_set_error(error, TALLY_ERROR_INPUT, _("Nothing is selected"));
  else if (is_subject(param) && g_str_equal(name, LAYER_MASK))
    tally_set_error(error, TALLY_ERROR_INPUT, _("The layer has no mask"));
  else
    tally_set_error(error, TALLY_ERROR_INPUT,
                    _("The image has no layer, layer mask or channel named “%s”"), name);
}

TallySource *tally_map_source_new(TallyItem drawable, const TallyParam *param, const char *name,
                                  GError **error) {
  TallyItem map = find_map(drawable, param, name);
  if (!map && tally_names_embedded_map(param, name))
    return tally_embedded_source_new(drawable, param, name, error);
  if (!map) {
    explain_missing(param, name, error);
    return NULL;
  }
  /* A mask or the selection is read where it lies. Other maps are too if they cover the source; a
   * kernel never is. */
  const TallyRect own = tally_drawable_place(map), under = tally_drawable_place(drawable);
  const gboolean covers =
      tally_rect_area(tally_rect_intersect(own, under)) == tally_rect_area(under);
  const gboolean in_place = param == &tally_param_mask || (param->flags & TALLY_PARAM_INDICES) ||
                            gimp_item_is_selection(map) || (covers && param != &tally_param_kernel);
  const gboolean same_image = gimp_item_get_image(map) == gimp_item_get_image(drawable);
  return tally_shown_source_new(map, in_place && same_image ? under : own, error);
}

static gboolean is_chosen_subject(TallyItem map, TallyItem drawable, const TallyOptions *options) {
  const TallyParam *param = tally_options_find(options, SUBJECT, NULL);
  return map && param && !tally_options_is_default(options, param) &&
         find_map(drawable, param, tally_options_text(options, param)) == map;
}

gboolean tally_selection_is_subject(TallyItem drawable, const TallyOptions *options) {
  return is_chosen_subject(selection_over(drawable), drawable, options);
}

gboolean tally_mask_is_subject(TallyItem drawable, const TallyOptions *options) {
  return is_chosen_subject(tally_mask_of(drawable), drawable, options);
}

const char *tally_own_map_value(TallyItem drawable, const TallyParam *param) {
  return tally_has_embedded_map(drawable, param) &&
                 !find_named(gimp_item_get_image(drawable), TALLY_EMBEDDED)
             ? TALLY_EMBEDDED
             : NULL;
}

static void clear_choice(void *choice) {
  g_free(((TallyMapChoice *)choice)->value);
  g_free(((TallyMapChoice *)choice)->label);
}

static void offer(GArray *choices, const char *value, const char *label) {
  g_array_append_vals(choices, &(TallyMapChoice){g_strdup(value), g_strdup(label)}, 1);
}

/* By its ID if a layer has taken the word. */
static void offer_by_word(GArray *choices, TallyItem map, const char *word, const char *label) {
  if (!map)
    return;
  g_autofree char *id = g_strdup_printf("id:%d", tally_item_id(map));
  offer(choices, find_named(gimp_item_get_image(map), word) ? id : word, label);
}

GArray *tally_map_choices(TallyItem drawable, const TallyParam *param) {
  GArray *choices = g_array_new(FALSE, FALSE, sizeof(TallyMapChoice));
  g_array_set_clear_func(choices, clear_choice);
  offer(choices, "", _("None"));
  if (is_subject(param)) {
    offer_by_word(choices, selection_over(drawable), SELECTION, _("The selection"));
    offer_by_word(choices, tally_mask_of(drawable), LAYER_MASK, _("The layer's mask"));
  }
  const char *own = tally_own_map_value(drawable, param);
  if (own)
    offer(choices, own, _("The photograph's own"));
  g_autoptr(GArray) drawables = tally_image_drawables(gimp_item_get_image(drawable));
  for (guint i = 0; i < drawables->len; i++) {
    g_autofree char *name = gimp_item_get_name(g_array_index(drawables, TallyItem, i));
    offer(choices, name, name);
  }
  return choices;
}
