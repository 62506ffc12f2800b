/* Where the lines of one direction in a scene meet in its picture.
 *
 * Lengths here are in half diagonals of the picture, from its centre. */
#pragma once

#include "common/straighten/segments.h"

/* A longer side of this many pixels shows a building's lines well enough. */
#define TALLY_SCENE_SIZE 1600

/* For lines that run down, the one through x,0 has the slope dx/dy = lean + spread × x, so they
 * meet at (lean, 1) / −spread. For lines that run across, exchange x and y. */
typedef struct {
  double lean, spread;
} TallyVanishingPoint;

/* The lines through one point; all 0 if there are none. */
typedef struct {
  TallyVanishingPoint point;
  double confidence;
  int count;
  TallyEdgeSegment longest[24]; /* of the segments that meet there */
} TallyPencil;

/* The lenses that a photograph may have been taken with, in 35 mm terms. */
#define TALLY_WIDEST_LENS 12.0
#define TALLY_LONGEST_LENS 135.0

double tally_half_diagonal(TallyRect rect);

/* Their tilt at the centre, which is the camera's roll, is within the view's limit. */
gboolean tally_find_verticals(const TallyPictureView *view, const TallyReduced *picture,
                              TallyPencil *verticals, GError **error);

/* The most lines that can be square to the verticals in the scene. */
gboolean tally_find_horizontals(const TallyPictureView *view, const TallyReduced *picture,
                                TallyVanishingPoint verticals, TallyPencil *horizontals,
                                GError **error);

TallyTilt tally_roll_of(const TallyPencil *verticals);

void tally_show_pencil(const TallyPictureView *view, const TallyPencil *pencil);
