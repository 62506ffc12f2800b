#include "plugins/gimp/geometry.h"

#include "common/base/i18n.h"
#include "common/report/shapes.h"
#include "plugins/gimp/drawable.h"

#define GUIDE_SLOPE 0.0175 /* one degree */

void tally_add_path(TallyItem drawable, const GArray *strokes) {
  TallyImage image = gimp_item_get_image(drawable);
  const TallyRect place = tally_drawable_place(drawable);
  TallyItem path = AS_ITEM(gimp_path_new(image, _("Lines")));
  for (guint i = 0; i < strokes->len; i++) {
    const TallyStroke *stroke = &g_array_index(strokes, TallyStroke, i);
    if (stroke->has_segments)
      continue;
    const int id = gimp_path_bezier_stroke_new_moveto(AS_PATH(path), place.x + stroke->x1 + 0.5,
                                                      place.y + stroke->y1 + 0.5);
    gimp_path_bezier_stroke_lineto(AS_PATH(path), id, place.x + stroke->x2 + 0.5,
                                   place.y + stroke->y2 + 0.5);
  }
  gimp_item_set_visible(path, TRUE);
  gimp_image_insert_path(image, AS_PATH(path), TALLY_NONE, 0);
}

void tally_add_guides(TallyItem drawable, const GArray *strokes) {
  TallyImage image = gimp_item_get_image(drawable);
  const TallyRect place = tally_drawable_place(drawable);
  for (guint i = 0; i < strokes->len; i++) {
    const TallyStroke *line = &g_array_index(strokes, TallyStroke, i);
    const double across = fabs(line->x2 - line->x1), down = fabs(line->y2 - line->y1);
    const int x = place.x + (int)llround((line->x1 + line->x2) / 2),
              y = place.y + (int)llround((line->y1 + line->y2) / 2);
    if (line->whole && down <= GUIDE_SLOPE * across && y >= 0 && y <= gimp_image_get_height(image))
      gimp_image_add_hguide(image, y);
    else if (line->whole && across <= GUIDE_SLOPE * down && x >= 0 &&
             x <= gimp_image_get_width(image))
      gimp_image_add_vguide(image, x);
  }
}
