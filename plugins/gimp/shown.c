#include "plugins/gimp/shown.h"

#include "common/base/error.h"
#include "common/image/memory-image.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/locks.h"
#include "plugins/gimp/new-image.h"

/* Alone on a canvas of its own size, with nothing but its filters to change its look. */
static void add_plain_copy(TallyImage stage, TallyItem layer) {
  TallyItem copy = AS_ITEM(gimp_layer_new_from_drawable(AS_DRAWABLE(layer), stage));
  gimp_image_insert_layer(stage, AS_LAYER(copy), TALLY_NONE, 0);
  tally_unlock_image(stage);
  if (tally_mask_of(copy))
    gimp_layer_remove_mask(AS_LAYER(copy), GIMP_MASK_DISCARD);
  gimp_layer_set_offsets(AS_LAYER(copy), 0, 0);
  gimp_layer_set_mode(AS_LAYER(copy), GIMP_LAYER_MODE_NORMAL);
  gimp_layer_set_opacity(AS_LAYER(copy), 100);
  gimp_item_set_visible(copy, TRUE);
}

static TallySource *read_visible(TallyImage stage, TallyRect place, GError **error) {
  TallyItem visible = AS_ITEM(gimp_layer_new_from_visible(stage, stage, "visible"));
  if (!visible) {
    tally_set_error(error, TALLY_ERROR_INPUT, "%s", gimp_get_pdb_error());
    return NULL;
  }
  gimp_image_insert_layer(stage, AS_LAYER(visible), TALLY_NONE, 0);
  g_autoptr(TallySource) source = tally_drawable_source_new(visible, place, error);
  return source ? tally_source_cache(source, error) : NULL;
}

/* The pixels are copied at once, since Cancel would leave a hidden image behind for good. */
TallySource *tally_shown_source_new(TallyItem drawable, TallyRect place, GError **error) {
  if (gimp_drawable_is_indexed(AS_DRAWABLE(drawable)) || !tally_has_visible_filters(drawable))
    return tally_drawable_source_new(drawable, place, error);
  TallyImage image = gimp_item_get_image(drawable);
  const TallyRect own = tally_drawable_place(drawable);
  TallyImage stage =
      tally_image_new_like(image, own.width, own.height, gimp_image_get_base_type(image));
  tally_image_inherit(stage, image);
  add_plain_copy(stage, drawable);
  TallySource *shown = read_visible(
      stage, (TallyRect){place.x - own.x, place.y - own.y, place.width, place.height}, error);
  gimp_image_delete(stage);
  return shown;
}
