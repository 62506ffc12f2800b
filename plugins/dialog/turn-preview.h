/* The preview of a transform. Its plane is that of the source's pixels, on which the results lie
 * where GIMP will put them. */
#pragma once

#include "plugins/dialog/screen-colours.h"
#include "plugins/gimp/plug-in.h"

/* What part of the plane is shown, and where. */
typedef struct {
  TallyRect visible, screen;
} TallyViewport;

/* Whether sheets were looked for, which are shown as outlines until the result is asked for. */
gboolean tally_has_sheets(const TallyResults *results);

/* The part of the plane that the results take up. */
TallyRect tally_moved_extent(const TallyResults *results);

/* The source as it is, where the viewport reaches beyond it. It has the screen's size. */
cairo_surface_t *tally_unmoved_surface(TallyScreenColours *colours, TallySource *source,
                                       TallyViewport port);

/* The same for the results, with their empty corners filled. */
cairo_surface_t *tally_moved_surface(TallyScreenColours *colours, const TallyResults *results,
                                     TallyViewport port);

/* Over the results: a grid to judge them by, and the lines that were used. */
void tally_mark_moved(cairo_t *cr, const TallyResults *results, TallyViewport port);

/* Over the source: those lines, and the sheets' outlines and numbers. */
void tally_mark_sheets(cairo_t *cr, const TallyResults *results, TallyViewport port);

/* The place in the source that the first result shows at a point of the screen. */
TallyXY tally_unmoved_point(const TallyResults *results, TallyViewport port, TallyXY point);
