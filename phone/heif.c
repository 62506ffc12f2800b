#include "phone/heif.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "phone/apple.h"

#include <libheif/heif.h>

typedef struct heif_image_handle Item;
typedef struct heif_image Pixels;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Item, heif_image_handle_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pixels, heif_image_release)

static gboolean check(struct heif_error outcome, GError **error) {
  return outcome.code == heif_error_Ok ||
         tally_fail(error, TALLY_ERROR_INPUT, "libheif: %s", outcome.message);
}

gboolean tally_is_heif(GBytes *file) {
  enum { NAME_AT = 4 };
  const TallySpan head = tally_span_of_bytes(file);
  return head.size >= NAME_AT + 4 && memcmp(head.data + NAME_AT, "ftyp", 4) == 0;
}

static gboolean open_picture(TallyPhoto *photo, int page, GError **error) {
  photo->pages = heif_context_get_number_of_top_level_images(photo->heif);
  if (page == TALLY_MAIN_PICTURE || page >= photo->pages)
    return check(heif_context_get_primary_image_handle(photo->heif, &photo->heif_picture), error);
  g_autofree heif_item_id *ids = g_new(heif_item_id, photo->pages);
  heif_context_get_list_of_top_level_image_IDs(photo->heif, ids, photo->pages);
  return check(heif_context_get_image_handle(photo->heif, ids[page], &photo->heif_picture), error);
}

static TallyDepthCoding coding_by_xmp(const Item *depth) {
  enum { LARGEST_PACKET = 1 << 20 };
  heif_item_id id;
  const size_t size = heif_image_handle_get_list_of_metadata_block_IDs(depth, "mime", &id, 1) > 0
                          ? heif_image_handle_get_metadata_size(depth, id)
                          : 0;
  g_autofree guint8 *packet = size <= LARGEST_PACKET ? g_malloc(size) : NULL;
  g_autoptr(TallyXmp) xmp = tally_xmp_new();
  if (packet && check(heif_image_handle_get_metadata(depth, id, packet), NULL))
    tally_xmp_read(xmp, (TallySpan){packet, size}, NULL);
  return tally_apple_depth_coding(xmp);
}

static TallyDepthCoding coding_of(const Item *depth, heif_item_id id) {
  const struct heif_depth_representation_info *stated = NULL;
  TallyDepthCoding coding = coding_by_xmp(depth);
  if (!heif_image_handle_get_depth_image_representation_info(depth, id, &stated))
    return coding;
  if (stated->depth_representation_type == heif_depth_representation_type_uniform_Z)
    coding = (TallyDepthCoding){TRUE, stated->has_z_near ? stated->z_near : 0,
                                stated->has_z_far ? stated->z_far : 0};
  heif_depth_representation_info_free(stated);
  return coding;
}

static gboolean find_depth(TallyPhoto *photo, GError **error) {
  Item **depth = &photo->maps[TALLY_PHONE_DEPTH].item;
  heif_item_id id;
  if (heif_image_handle_get_list_of_depth_image_IDs(photo->heif_picture, &id, 1) < 1)
    return TRUE;
  if (!check(heif_image_handle_get_depth_image_handle(photo->heif_picture, id, depth), error))
    return FALSE;
  photo->has_extras = TRUE;
  photo->depth_coding = coding_of(*depth, id);
  return TRUE;
}

static gboolean find_matte(TallyPhoto *photo, GError **error) {
  const int filter = LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA | LIBHEIF_AUX_IMAGE_FILTER_OMIT_DEPTH;
  const Item *picture = photo->heif_picture;
  const int count = heif_image_handle_get_number_of_auxiliary_images(picture, filter);
  g_autofree heif_item_id *ids = g_new(heif_item_id, count + 1);
  heif_image_handle_get_list_of_auxiliary_image_IDs(picture, filter, ids, count);
  photo->has_extras |= count > 0;
  for (int i = 0; i < count && !photo->maps[TALLY_PHONE_MATTE].item; i++) {
    g_autoptr(Item) item = NULL;
    const char *type;
    /* One that this libheif cannot open, such as a new kind of gain map, is not the matte. */
    if (!check(heif_image_handle_get_auxiliary_image_handle(picture, ids[i], &item), NULL))
      continue;
    if (!check(heif_image_handle_get_auxiliary_type(item, &type), error))
      return FALSE;
    const gboolean is_matte = tally_names_portrait_matte(type);
    heif_image_handle_free_auxiliary_types(item, &type);
    if (is_matte)
      photo->maps[TALLY_PHONE_MATTE].item = g_steal_pointer(&item);
  }
  return TRUE;
}

gboolean tally_find_heif_maps(TallyPhoto *photo, int page, GError **error) {
  const TallySpan file = tally_span_of_bytes(photo->file);
  photo->heif = heif_context_alloc();
  if (!check(heif_context_read_from_memory_without_copy(photo->heif, file.data, file.size, NULL),
             error) ||
      !open_picture(photo, page, error))
    return FALSE;
  photo->width = heif_image_handle_get_width(photo->heif_picture);
  photo->height = heif_image_handle_get_height(photo->heif_picture);
  return find_depth(photo, error) && find_matte(photo, error);
}

void tally_release_heif(TallyPhoto *photo) {
  for (int kind = 0; kind < TALLY_PHONE_MAPS; kind++)
    g_clear_pointer(&photo->maps[kind].item, heif_image_handle_release);
  g_clear_pointer(&photo->heif_picture, heif_image_handle_release);
  g_clear_pointer(&photo->heif, heif_context_free);
}

gboolean tally_decode_heif_item(const Item *item, TallyGrey *grey, GError **error) {
  g_autoptr(Pixels) pixels = NULL;
  if (!check(
          heif_decode_image(item, &pixels, heif_colorspace_undefined, heif_chroma_undefined, NULL),
          error))
    return FALSE;
  /* libheif may put a grid of tiles together in RGB. */
  const enum heif_channel channel =
      heif_image_has_channel(pixels, heif_channel_Y) ? heif_channel_Y : heif_channel_G;
  const int bits = heif_image_get_bits_per_pixel_range(pixels, channel);
  int stride;
  const guint8 *rows = heif_image_get_plane_readonly(pixels, channel, &stride);
  if (!rows || bits < 1 || bits > 16)
    return tally_fail(error, TALLY_ERROR_INPUT, _("It is truncated or damaged"));
  if (!tally_grey_allocate(grey, heif_image_get_width(pixels, channel),
                           heif_image_get_height(pixels, channel), error))
    return FALSE;
  for (int y = 0; y < grey->height; y++)
    tally_grey_set_row(grey, y, rows + (size_t)y * stride, bits);
  return TRUE;
}

gboolean tally_decode_heif_thumbnail(const TallyPhoto *photo, TallyGrey *grey) {
  g_autoptr(Item) thumbnail = NULL;
  heif_item_id id;
  if (heif_image_handle_get_list_of_thumbnail_IDs(photo->heif_picture, &id, 1) < 1)
    return tally_decode_heif_item(photo->heif_picture, grey, NULL);
  return check(heif_image_handle_get_thumbnail(photo->heif_picture, id, &thumbnail), NULL) &&
         tally_decode_heif_item(thumbnail, grey, NULL);
}
