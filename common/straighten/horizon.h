/* The long, straight boundary between sky and ground or water, however soft it is. */
#pragma once

#include "common/straighten/reduced.h"

typedef struct {
  TallyTilt tilt;   /* within the view's limit */
  TallyXY from, to; /* in square coordinates */
} TallyHorizon;

gboolean tally_find_horizon(const TallyPictureView *view, const TallyReduced *picture,
                            TallyHorizon *horizon, GError **error);
