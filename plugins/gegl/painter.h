/* One operation's dealings with its input and its renderer. The caller keeps threads apart. */
#pragma once

#include "plugins/gegl/settings.h"
#include "plugins/gegl/tiles.h"

#include <gegl-plugin.h>

typedef struct {
  GeglOperation *operation;
  const char *filter;
  gboolean measures;
  const TallySettings *settings;

  GeglRectangle bounds; /* of the frame, when it was last painted */
  TallyTiles stale;
  gboolean has_painted;
  gboolean is_local; /* a change of the input is known to reach no farther than this */
  int reach_x, reach_y;
  GeglNode *watched; /* the layer behind a selection's crop, or NULL */
  gulong watcher;    /* 32 bits suffice: a signal's handler */
} TallyPainter;

void tally_painter_clear(TallyPainter *painter);

/* `on_change` must pass the "invalidated" signal of `watched` on to tally_painter_invalidate(). */
gboolean tally_painter_paint(TallyPainter *painter, const GeglRectangle *wanted, GeglBuffer *output,
                             GCallback on_change, char **warning, GError **error);

/* Returns what may change in the output. */
GeglRectangle tally_painter_invalidate(TallyPainter *painter, const GeglRectangle *changed);

gboolean tally_painter_is_raw(const TallyPainter *painter);
