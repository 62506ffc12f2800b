/* What an operation's settings ask of the library. */
#pragma once

#include "plugins/gegl/settings.h"

#include <gegl.h>

enum { TALLY_MOST_MAPS = 8 };

typedef struct {
  char *options;
  gboolean has_place; /* that may have been picked on the canvas */
  int map_count;
  struct {
    const char *name;
    char *uri; /* an interned GRefString, so equal maps have one address */
  } maps[TALLY_MOST_MAPS];
} TallyRequest;

TallyRequest tally_request_of(const TallySettings *settings, const GeglRectangle *bounds);
void tally_request_clear(TallyRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyRequest, tally_request_clear)

/* The size of the layer for which the maps were stored. It is 0×0 if they would suit any. */
void tally_size_of_maps(const TallySettings *settings, int *width, int *height);
