#include "plugins/gimp/likeness.h"

#include "plugins/gimp/drawable.h"

TallyItem tally_mask_copy_for(TallyItem layer, TallyItem other) {
  TallyItem mask = tally_mask_of(layer);
  if (!mask)
    return TALLY_NONE;
  TallyItem copy = AS_ITEM(gimp_layer_create_mask(AS_LAYER(other), GIMP_ADD_MASK_WHITE));
  GeglBuffer *from = gimp_drawable_get_buffer(AS_DRAWABLE(mask)),
             *to = gimp_drawable_get_buffer(AS_DRAWABLE(copy));
  gegl_buffer_copy(from, NULL, GEGL_ABYSS_NONE, to, NULL);
  gegl_buffer_flush(to);
  g_object_unref(to);
  g_object_unref(from);
  return copy;
}

void tally_add_mask_like(TallyItem result, TallyItem copy, TallyItem layer) {
  gimp_layer_add_mask(AS_LAYER(result), AS_MASK(copy));
  gimp_layer_set_apply_mask(AS_LAYER(result), gimp_layer_get_apply_mask(AS_LAYER(layer)));
  gimp_layer_set_edit_mask(AS_LAYER(result), FALSE);
}

void tally_take_mode(TallyItem result, TallyItem layer) {
  const GimpLayerMode mode = gimp_layer_get_mode(AS_LAYER(layer));
  /* Only a group can pass through. */
  if (mode == GIMP_LAYER_MODE_PASS_THROUGH)
    return;
  gimp_layer_set_mode(AS_LAYER(result), mode);
  gimp_layer_set_blend_space(AS_LAYER(result), gimp_layer_get_blend_space(AS_LAYER(layer)));
  gimp_layer_set_composite_space(AS_LAYER(result), gimp_layer_get_composite_space(AS_LAYER(layer)));
  gimp_layer_set_composite_mode(AS_LAYER(result), gimp_layer_get_composite_mode(AS_LAYER(layer)));
}
