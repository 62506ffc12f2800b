#include "plugins/gimp/embedded.h"

#include "common/base/error.h"
#include "common/base/i18n.h"

#include <math.h>

#define PATH_PARASITE "tally-photo"

enum { GRID = 16, SPOTS = GRID * GRID, SPOT_SIDE = 8 };

void tally_remember_photo(TallyImage image, const char *path) {
  GimpParasite *parasite = gimp_parasite_new(PATH_PARASITE, 0, strlen(path), path);
  gimp_image_attach_parasite(image, parasite);
  gimp_parasite_free(parasite);
}

/* NULL if there is none on this machine. */
static char *path_of(TallyImage image) {
  GimpParasite *remembered = gimp_image_get_parasite(image, PATH_PARASITE);
  if (remembered) {
    char *path = g_strndup(remembered->data, remembered->size);
    gimp_parasite_free(remembered);
    return path;
  }
#if GIMP_MAJOR_VERSION >= 3
  g_autoptr(GFile) file = gimp_image_get_imported_file(image);
  if (!file)
    file = gimp_image_get_file(image);
  return file ? g_file_get_path(file) : NULL;
#else
  /* Loading by a script does not count as importing. */
  g_autofree char *uri = gimp_image_get_imported_uri(image);
  if (!uri)
    uri = gimp_image_get_uri(image);
  return uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
#endif
}

static gboolean fits(const TallyPhoto *photo, int orientation, int width, int height) {
  return orientation >= TALLY_FIRST_SIDEWAYS ? width == photo->height && height == photo->width
                                             : width == photo->width && height == photo->height;
}

/* GIMP may or may not have turned it upright. */
static gboolean check_size(const TallyPhoto *photo, TallyItem drawable, GError **error) {
  const int width = gimp_drawable_get_width(AS_DRAWABLE(drawable)),
            height = gimp_drawable_get_height(AS_DRAWABLE(drawable));
  const gboolean sideways = photo->orientation >= TALLY_FIRST_SIDEWAYS;
  return fits(photo, photo->orientation, width, height) ||
         fits(photo, TALLY_UPRIGHT, width, height) ||
         tally_fail(error, TALLY_ERROR_INPUT,
                    _("Its maps are for the size of %d×%d pixels, and the layer is %d×%d. Use them "
                      "before you crop, scale or rotate"),
                    sideways ? photo->height : photo->width,
                    sideways ? photo->width : photo->height, width, height);
}

static TallyPhoto *open_photo(const char *path, TallyItem drawable, TallyPhoneMap kind,
                              GError **error) {
  g_autoptr(TallyPhoto) photo = tally_photo_open(path, TALLY_MAIN_PICTURE, error);
  return photo && tally_photo_check_has(photo, kind, error) && check_size(photo, drawable, error)
             ? g_steal_pointer(&photo)
             : NULL;
}

/* The middle of a cell of the grid, along one side. */
static int spot_place(int cell, int side) {
  return (int)((2 * (gint64)cell + 1) * side / (2 * (gint64)GRID));
}

static void sample_drawable(TallyItem drawable, double spots[SPOTS]) {
  GeglBuffer *buffer = gimp_drawable_get_buffer(AS_DRAWABLE(drawable));
  for (int i = 0; i < SPOTS; i++) {
    const int x = spot_place(i % GRID, gegl_buffer_get_width(buffer)),
              y = spot_place(i / GRID, gegl_buffer_get_height(buffer));
    guint8 greys[SPOT_SIDE * SPOT_SIDE];
    gegl_buffer_get(buffer,
                    GEGL_RECTANGLE(x - SPOT_SIDE / 2, y - SPOT_SIDE / 2, SPOT_SIDE, SPOT_SIDE), 1,
                    babl_format("Y' u8"), greys, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_CLAMP);
    spots[i] = 0;
    for (size_t k = 0; k < sizeof greys; k++)
      spots[i] += greys[k];
  }
  g_object_unref(buffer);
}

/* One minus their correlation, which changes of tone and colour hardly move. */
static double mismatch(const double spots[SPOTS], const TallyGrey *thumbnail, int orientation) {
  const gboolean sideways = orientation >= TALLY_FIRST_SIDEWAYS;
  const int width = sideways ? thumbnail->height : thumbnail->width,
            height = sideways ? thumbnail->width : thumbnail->height;
  double sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0;
  for (int i = 0; i < SPOTS; i++) {
    const double a = spots[i];
    const double b = tally_grey_shown_at(thumbnail, orientation, spot_place(i % GRID, width),
                                         spot_place(i / GRID, height));
    sum_a += a;
    sum_b += b;
    sum_aa += a * a;
    sum_bb += b * b;
    sum_ab += a * b;
  }
  const double spread = sqrt((SPOTS * sum_aa - sum_a * sum_a) * (SPOTS * sum_bb - sum_b * sum_b));
  return spread > 0 ? 1 - (SPOTS * sum_ab - sum_a * sum_b) / spread : 1;
}

/* GIMP keeps no record of whether it turned a picture on import, and a half turn or a flip leaves
 * the size as it was. So the pixels decide, where they clearly speak against the likely answer. */
static int orientation_of(const TallyPhoto *photo, TallyItem drawable) {
  const double worst_match = 0.3, least_lead = 0.02;
  const int width = gimp_drawable_get_width(AS_DRAWABLE(drawable)),
            height = gimp_drawable_get_height(AS_DRAWABLE(drawable));
  int best = fits(photo, photo->orientation, width, height) ? photo->orientation : TALLY_UPRIGHT;
  g_auto(TallyGrey) thumbnail = {0};
  if (!tally_photo_thumbnail(photo, &thumbnail))
    return best;
  double spots[SPOTS];
  sample_drawable(drawable, spots);
  double to_beat = fmin(worst_match, mismatch(spots, &thumbnail, best) / 2 - least_lead);
  for (int other = TALLY_UPRIGHT; other <= TALLY_LAST_ORIENTATION; other++) {
    const double own = mismatch(spots, &thumbnail, other);
    if (fits(photo, other, width, height) && own < to_beat) {
      to_beat = own;
      best = other;
    }
  }
  return best;
}

/* A dialog opens the map for its preview, and again for the result. */
static void tell_of_blur_once(const char *name) {
  static gboolean told;
  g_autofree char *message = g_strdup_printf(
      _("The phone has already blurred “%s”, and what is blurred cannot be made sharp here. The "
        "tally command works on the unblurred original that the file also holds."),
      name);
  if (!told)
    gimp_message(message);
  told = TRUE;
}

gboolean tally_names_embedded_map(const TallyParam *param, const char *name) {
  TallyPhoneMap kind;
  return tally_phone_map_for(param, &kind) &&
         (g_str_equal(name, TALLY_EMBEDDED) ||
          (g_path_is_absolute(name) && g_file_test(name, G_FILE_TEST_IS_REGULAR)));
}

gboolean tally_has_embedded_map(TallyItem drawable, const TallyParam *param) {
  TallyPhoneMap kind;
  g_autofree char *path =
      tally_phone_map_for(param, &kind) ? path_of(gimp_item_get_image(drawable)) : NULL;
  g_autoptr(TallyPhoto) photo = path ? open_photo(path, drawable, kind, NULL) : NULL;
  return photo != NULL;
}

TallySource *tally_embedded_source_new(TallyItem drawable, const TallyParam *param,
                                       const char *name, GError **error) {
  TallyPhoneMap kind;
  tally_phone_map_for(param, &kind);
  g_autofree char *path =
      g_str_equal(name, TALLY_EMBEDDED) ? path_of(gimp_item_get_image(drawable)) : g_strdup(name);
  if (!path) {
    tally_set_error(error, TALLY_ERROR_INPUT,
                    _("GIMP knows of no local file that the image was opened from. In a script, "
                      "give the photograph's full path in place of “embedded”"));
    return NULL;
  }
  g_autofree char *shown_name = g_filename_display_basename(path);
  g_autoptr(TallyPhoto) photo = open_photo(path, drawable, kind, error);
  TallySource *map =
      photo ? tally_photo_map(photo, kind, orientation_of(photo, drawable), error) : NULL;
  if (!map)
    g_prefix_error(error, "%s: ", shown_name);
  else if (photo->unblurred)
    tell_of_blur_once(shown_name);
  return map;
}
