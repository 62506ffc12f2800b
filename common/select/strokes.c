#include "common/select/strokes.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/image/image.h"

/* A stroke may leave the largest picture, and its extent must still fit an int. */
#define FARTHEST (2.0 * TALLY_MAX_SIDE)

static gboolean parse_length(const char *text, double *length) {
  return tally_parse_number(text, length) && fabs(*length) <= FARTHEST;
}

static gboolean add_stroke(GArray *segments, const char *text) {
  g_auto(GStrv) items = g_strsplit(text, ",", -1);
  const guint count = g_strv_length(items);
  double radius;
  if (count < 3 || count % 2 == 0 || !parse_length(items[0], &radius) || radius == 0)
    return FALSE;
  TallyBrushSegment segment = {.radius = fabs(radius), .avoids = radius < 0};
  for (guint i = 1; i < count; i += 2) {
    double x, y;
    if (!parse_length(items[i], &x) || !parse_length(items[i + 1], &y))
      return FALSE;
    segment.from_x = i == 1 ? x : segment.to_x;
    segment.from_y = i == 1 ? y : segment.to_y;
    segment.to_x = x;
    segment.to_y = y;
    g_array_append_val(segments, segment);
  }
  return TRUE;
}

GArray *tally_parse_strokes(const char *text, GError **error) {
  g_auto(GStrv) strokes = tally_split_list(text, ";");
  g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(TallyBrushSegment));
  for (char **stroke = strokes; *stroke; stroke++)
    if (!add_stroke(segments, *stroke)) {
      tally_set_error(error, TALLY_ERROR_OPTION,
                      _("“%s” is not a radius other than 0 and one or more points X,Y, in pixels"),
                      *stroke);
      return NULL;
    }
  return g_steal_pointer(&segments);
}
