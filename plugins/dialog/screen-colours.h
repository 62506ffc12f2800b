/* Shows pixels as GIMP's own canvas does, through the image's and the monitor's profiles. */
#pragma once

#include "common/image/image.h"
#include "plugins/dialog/gtk.h"

typedef struct TallyScreenColours TallyScreenColours;

TallyScreenColours *tally_screen_colours_new(GtkWidget *widget, TallyItem drawable);
void tally_screen_colours_free(TallyScreenColours *colours);

/* The drawable's format, which carries its colour space. */
const Babl *tally_screen_stored_format(const TallyScreenColours *colours);

/* Pixels in the drawable's colour space, as a cairo surface. */
cairo_surface_t *tally_screen_surface(TallyScreenColours *colours, const TallyImageInfo *info,
                                      const void *pixels);
