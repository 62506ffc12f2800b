/* What the canvas will show once a filter's picture has been put into the image. */
#pragma once

#include "plugins/dialog/previewer.h"
#include "plugins/dialog/screen-colours.h"

/* The `visible` pixels of the source, drawn at the size of `screen`. */
cairo_surface_t *tally_original_surface(TallyScreenColours *colours, TallySource *source,
                                        TallyRect visible, TallyRect screen);

/* The same with the outcome's picture on it, limited by the selection as the result will be. */
cairo_surface_t *tally_result_surface(TallyScreenColours *colours, TallySource *source,
                                      const TallyPreviewOutcome *outcome, TallyRect visible,
                                      TallyRect screen);

/* The outcome's mask as alpha alone, or NULL if it has none. Where the selection keeps the filter
 * out, it is opaque. */
cairo_surface_t *tally_tint_surface(const TallySource *source, const TallyPreviewOutcome *outcome,
                                    TallyRect visible, TallyRect screen);
