#include "plugins/folders/pages.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "plugins/folders/procedures.h"
#include "plugins/gimp/drawable.h"
#include "plugins/gimp/embedded.h"
#include "plugins/gimp/locks.h"
#include "plugins/gimp/new-image.h"

TallyItem tally_only_layer(TallyImage image, GError **error) {
  g_autoptr(GArray) layers = tally_image_layers(image);
  TallyItem layer = layers->len == 1 ? g_array_index(layers, TallyItem, 0) : TALLY_NONE;
  /* Merging would give a lone layer alpha. */
  if (!layer || gimp_item_is_group(layer))
    layer = AS_ITEM(gimp_image_merge_visible_layers(image, GIMP_CLIP_TO_IMAGE));
  if (!layer)
    tally_set_error(error, TALLY_ERROR_INPUT, _("It has no visible layer"));
  return layer;
}

static gboolean check_precision(const TallyPages *pages, GError **error) {
  const Babl *format =
      gimp_drawable_get_format(AS_DRAWABLE(g_array_index(pages->layers, TallyItem, 0)));
  const int bits =
      8 * babl_format_get_bytes_per_pixel(format) / babl_format_get_n_components(format);
  return bits >= pages->original->bits ||
         tally_leave_to_driver(error, _("GIMP would not keep its bit depth"));
}

static gboolean is_opaque(TallyItem layer) {
  if (!gimp_drawable_has_alpha(AS_DRAWABLE(layer)))
    return TRUE;
  const TallyRect place = tally_drawable_place(layer);
  GeglBuffer *buffer = gimp_drawable_get_buffer(AS_DRAWABLE(layer));
  g_autofree float *row = g_new(float, 2 * (size_t)place.width);
  gboolean opaque = TRUE;
  for (int y = 0; opaque && y < place.height; y++) {
    gegl_buffer_get(buffer, GEGL_RECTANGLE(0, y, place.width, 1), 1, babl_format("YA float"), row,
                    GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
    for (int x = 0; x < place.width; x++)
      opaque &= row[2 * x + 1] == 1;
  }
  g_object_unref(buffer);
  return opaque;
}

/* GIMP stacks a TIFF's directories upwards, and takes overviews for pages when a script loads it.
 */
static gboolean find_tiff_pages(TallyPages *pages, const GArray *layers, GError **error) {
  const TallyOriginal *original = pages->original;
  const gboolean all_loaded = (int)layers->len == original->directories;
  if (!all_loaded && original->pages->len > 1 && layers->len != original->pages->len)
    return tally_leave_to_driver(error, _("GIMP does not read all of its pages"));
  for (guint i = 0; i < original->pages->len; i++) {
    const guint height = all_loaded ? g_array_index(original->pages, guint, i) : i;
    g_array_append_val(pages->layers, g_array_index(layers, TallyItem, layers->len - 1 - height));
  }
  return TRUE;
}

static gboolean find_pages(TallyPages *pages, GError **error) {
  const TallyOriginal *original = pages->original;
  g_autoptr(GArray) layers = tally_image_layers(pages->image);
  if (original->kind == TALLY_FILE_GIF && layers->len > 1)
    return tally_refuse_animation(error);
  if (original->directories > 1 && layers->len > 0)
    return find_tiff_pages(pages, layers, error);
  if (original->kind == TALLY_FILE_PDF && layers->len > 0) {
    g_array_append_vals(pages->layers, layers->data, layers->len);
    return TRUE;
  }
  TallyItem layer = tally_only_layer(pages->image, error);
  g_array_append_val(pages->layers, layer);
  if (layer && original->kind == TALLY_FILE_EXR && !is_opaque(layer))
    return tally_leave_to_driver(error, _("GIMP would misread its premultiplied alpha"));
  return layer != TALLY_NONE;
}

TallyPages *tally_pages_open(const TallyOriginal *original, GError **error) {
  g_autoptr(TallyPages) pages = g_new(TallyPages, 1);
  *pages = (TallyPages){
      original,
      (original->kind == TALLY_FILE_PDF ? tally_load_pdf : tally_load)(original->path, error),
      g_array_new(FALSE, FALSE, sizeof(TallyItem))};
  if (!pages->image)
    return NULL;
  gimp_image_undo_disable(pages->image);
  tally_remember_photo(pages->image, original->path);
  gimp_selection_none(pages->image);
  tally_unlock_image(pages->image);
  if (gimp_image_get_base_type(pages->image) == GIMP_INDEXED)
    (original->grey ? gimp_image_convert_grayscale : gimp_image_convert_rgb)(pages->image);
  return find_pages(pages, error) && check_precision(pages, error) ? g_steal_pointer(&pages) : NULL;
}

void tally_pages_free(TallyPages *pages) {
  if (pages->image)
    gimp_image_delete(pages->image);
  g_array_unref(pages->layers);
  g_free(pages);
}

TallyImage tally_image_of_layer(TallyItem layer) {
  TallyImage from = gimp_item_get_image(layer);
  const TallyRect place = tally_drawable_place(layer);
  TallyImage image =
      tally_image_new_like(from, place.width, place.height, gimp_image_get_base_type(from));
  tally_image_inherit(image, from);
  TallyItem copy = AS_ITEM(gimp_layer_new_from_drawable(AS_DRAWABLE(layer), image));
  gimp_image_insert_layer(image, AS_LAYER(copy), TALLY_NONE, 0);
  gimp_layer_set_offsets(AS_LAYER(copy), 0, 0);
  return image;
}

static void turn_upright(TallyImage image, int orientation) {
  static const struct {
    int quarter_turns; /* clockwise */
    gboolean then_mirrored;
  } steps[] = {[1] = {0, FALSE}, {0, TRUE},  {2, FALSE}, {2, TRUE},
               {1, TRUE},        {1, FALSE}, {3, TRUE},  {3, FALSE}};
  static const GimpRotationType turns[] = {
      [1] = GIMP_ROTATE_DEGREES90, GIMP_ROTATE_DEGREES180, GIMP_ROTATE_DEGREES270};
  if (steps[orientation].quarter_turns)
    gimp_image_rotate(image, turns[steps[orientation].quarter_turns]);
  if (steps[orientation].then_mirrored)
    gimp_image_flip(image, GIMP_ORIENTATION_HORIZONTAL);
}

TallyImage tally_pages_take(TallyPages *pages, int index) {
  const TallyOriginal *original = pages->original;
  TallyImage image = pages->image;
  /* GIMP makes a TIFF's canvas hold all its pages, at their positions. */
  if (original->kind == TALLY_FILE_PDF || original->kind == TALLY_FILE_TIFF) {
    TallyItem layer = g_array_index(pages->layers, TallyItem, index);
    image = tally_image_of_layer(layer);
    gimp_image_remove_layer(pages->image, AS_LAYER(layer));
    if (original->opaque)
      gimp_image_flatten(image);
  } else {
    pages->image = TALLY_NONE;
  }
  turn_upright(image, tally_orientation_left(original));
  return image;
}
