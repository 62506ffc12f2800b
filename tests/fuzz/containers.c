/* Any bytes go to the readers of phones' files and of .flo files. Each gives a whole map or a clear
 * error. */
#include "driver/files/flo.h"
#include "phone/heif.h"
#include "phone/photo.h"
#include "tests/fuzz/target.h"

enum { MOST_PIXELS_READ = 1 << 20 };

static void check_outcome(TallySource *map, const GError *error) {
  g_assert_true(map ? !error : g_utf8_validate(error->message, -1, NULL));
  if (!map)
    return;
  const TallyRect whole = tally_image_bounds(&map->info);
  g_assert_cmpint(MIN(whole.width, whole.height), >, 0);
  if (tally_rect_area(whole) > MOST_PIXELS_READ)
    return;
  g_autofree void *pixels = g_malloc_n(tally_rect_area(whole), tally_pixel_size(&map->info));
  g_assert_true(map->read(map, whole, pixels, NULL));
}

static void check_photo(GBytes *file) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TallyPhoto) photo = tally_photo_new(file, TALLY_MAIN_PICTURE, &error);
  if (!photo)
    check_outcome(NULL, error);
  for (int kind = 0; photo && kind < TALLY_PHONE_MAPS; kind++) {
    g_autoptr(TallySource) map =
        tally_photo_map(photo, (TallyPhoneMap)kind, photo->orientation, &error);
    check_outcome(map, error);
    g_clear_error(&error);
  }
}

static void check_flo(GBytes *file) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TallySource) flow = tally_flo_source_new(file, &error);
  check_outcome(flow, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GBytes) file = g_bytes_new(data, size);
  if (!tally_is_heif(file)) /* whose parser is libheif's */
    check_photo(file);
  check_flo(file);
  return 0;
}
