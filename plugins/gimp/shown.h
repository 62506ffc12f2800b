/* A layer as its non-destructive filters show it. GIMP hands plug-ins the pixels beneath them. */
#pragma once

#include "common/image/image.h"
#include "plugins/gimp/gimp.h"

/* As tally_drawable_source_new, but through the visible filters, if it has any. */
TallySource *tally_shown_source_new(TallyItem drawable, TallyRect place, GError **error);
