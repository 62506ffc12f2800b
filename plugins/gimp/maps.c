#include "plugins/gimp/maps.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/options/shared-params.h"
#include "common/select/params.h"
#include "common/splat/params.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/embedded.h"
#include "plugins/gimp/plug-in.h"
#include "plugins/gimp/shown.h"

#define SUBJECT "subject"
#define LAYER_MASK "layer-mask"

static gboolean marks_examples(const TallyParam *param) {
  return param == &tally_param_sample || param == &tally_param_avoid;
}

/* Whether it may name the selection or the layer's mask. */
static gboolean takes_words(const TallyParam *param) {
  return g_str_equal(param->name, SUBJECT) || marks_examples(param);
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
  if (takes_words(param) && g_str_equal(name, TALLY_SELECTION))
    return selection_over(drawable);
  if (takes_words(param) && g_str_equal(name, LAYER_MASK))
    return tally_mask_of(drawable);
  /* "id:" tells an ID from a layer that is named with a number. */
  int id;
  return tally_parse_integers(name + (g_str_has_prefix(name, "id:") ? strlen("id:") : 0), 1, &id)
             ? tally_drawable_by_id(id)
             : TALLY_NONE;
}

static void explain_missing(const TallyParam *param, const char *name, GError **error) {
  if (takes_words(param) && g_str_equal(name, TALLY_SELECTION))
    tally_set_error(error, TALLY_ERROR_INPUT, _("Nothing is selected"));
  else if (takes_words(param) && g_str_equal(name, LAYER_MASK))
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
  const gboolean in_place = param == &tally_param_mask || marks_examples(param) ||
                            (param->flags & TALLY_PARAM_INDICES) || gimp_item_is_selection(map) ||
                            (covers && param != &tally_param_kernel);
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

/* Its ID if a layer has taken the word. NULL for no map. */
static char *value_by_word(TallyItem map, const char *word) {
  if (!map)
    return NULL;
  return find_named(gimp_item_get_image(map), word) ? g_strdup_printf("id:%d", tally_item_id(map))
                                                    : g_strdup(word);
}

char *tally_selection_value(TallyItem drawable) {
  return value_by_word(selection_over(drawable), TALLY_SELECTION);
}

static void offer_by_word(GArray *choices, TallyItem map, const char *word, const char *label) {
  g_autofree char *value = value_by_word(map, word);
  if (value)
    offer(choices, value, label);
}

GArray *tally_map_choices(TallyItem drawable, const TallyParam *param) {
  GArray *choices = g_array_new(FALSE, FALSE, sizeof(TallyMapChoice));
  g_array_set_clear_func(choices, clear_choice);
  offer(choices, "", _("None"));
  if (takes_words(param)) {
    offer_by_word(choices, selection_over(drawable), TALLY_SELECTION, _("The selection"));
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
