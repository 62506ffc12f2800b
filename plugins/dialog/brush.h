/* A brush that paints "this" and "not this" on the preview, and its controls. The strokes live in
 * the plug-in's `brushed` option, and nowhere else. */
#pragma once

#include "plugins/dialog/gtk.h"
#include "plugins/dialog/view.h"

typedef struct TallyBrush TallyBrush;

/* Packs its controls into the box, and is freed with it. It must be the first to listen to the
 * canvas, and passes on the drags that are not strokes. `changed` follows each whole stroke. */
TallyBrush *tally_brush_new(GtkWidget *box, GtkWidget *canvas, const TallyView *view,
                            void (*changed)(void *context), void *context);

/* Over the view. */
void tally_brush_draw(const TallyBrush *brush, cairo_t *cr);
