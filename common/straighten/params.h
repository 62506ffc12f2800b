/* The parameters of `straighten`. */
#pragma once

#include "common/base/geometry.h"
#include "common/options/options.h"

extern const TallyParam tally_param_max_angle, tally_param_mode, tally_param_canvas,
    tally_param_background, tally_param_angle, tally_param_min_confidence, tally_param_turn,
    tally_param_perspective, tally_param_perspective_strength, tally_param_corners,
    tally_param_max_sheets, tally_param_focal_length, tally_param_pixel_aspect;

typedef enum { TALLY_MODE_AUTO, TALLY_MODE_PAGE, TALLY_MODE_PHOTO } TallyStraightenMode;

typedef enum {
  TALLY_PERSPECTIVE_OFF,
  TALLY_PERSPECTIVE_UPRIGHTS,
  TALLY_PERSPECTIVE_FACADE,
  TALLY_PERSPECTIVE_SHEET
} TallyPerspective;

TallyPerspective tally_perspective_chosen(const TallyOptions *options);

/* 1 unless the options look for several. */
int tally_sheets_wanted(const TallyOptions *options);

/* Whether the whole picture is turned, and no more. */
gboolean tally_only_levels(const TallyOptions *options);

/* FALSE if there are none, or if they do not apply. */
gboolean tally_corners_given(const TallyOptions *options, TallyQuad *corners);

/* sRGB and alpha from 0 to 1. FALSE for anything else, "auto" included. */
gboolean tally_parse_colour(const char *text, double rgba[4]);
