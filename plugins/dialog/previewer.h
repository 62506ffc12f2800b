/* Computes previews off the interface thread, and drops the work that has gone stale. */
#pragma once

#include "plugins/gimp/call.h"

typedef struct {
  TallyResults *results; /* or NULL */
  char *message;         /* the error, or else the device, the time and any warnings */
  TallySource *limit;    /* the selection at full size, if it limits the result; else NULL */
  gboolean adds;         /* the picture is light to add to the source */
} TallyPreviewOutcome;

typedef struct TallyPreviewer TallyPreviewer;

/* `source` is in memory and borrowed. `done` runs on the main thread, and the outcome lasts until
 * the next one. */
TallyPreviewer *tally_previewer_new(const TallyCall *call, TallySource *source,
                                    void (*done)(void *context, const TallyPreviewOutcome *outcome),
                                    void *context);
void tally_previewer_free(TallyPreviewer *previewer);

/* Asks for the call's present options, over these pixels at this zoom. `tinted` asks for the
 * plug-in's tinted output too. */
void tally_previewer_request(TallyPreviewer *previewer, TallyRect visible, double scale,
                             gboolean tinted);

/* Otherwise an outcome holds the whole picture, and zooming or panning needs no new one. */
gboolean tally_previews_visible_part(const TallyPlugIn *plug_in);
