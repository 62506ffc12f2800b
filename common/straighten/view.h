/* The picture as those who measure it see it.
 *
 * They work in square coordinates: the input's pixel centres, with y stretched by the pixel aspect,
 * so that angles and lengths are those on the paper. */
#pragma once

#include "common/base/geometry.h"
#include "common/base/memory.h"
#include "common/edges/range.h"

/* What planning learns of a picture. */
typedef struct {
  TallySource *mask; /* or NULL */
  TallySampleRange range;
  double aspect;
  TallyRect pixels;    /* all of the input's */
  TallyRect bounds;    /* of the whole picture */
  TallyXY centre;      /* where the lens points */
  double focal_length; /* in pixels; 0 if neither the options nor the file give it */
  double limit;        /* the largest tilt to look for, in degrees */
} TallyPictureFacts;

typedef struct {
  TallyJob *job;
  const TallyPictureFacts *facts;
  TallyRect part; /* to measure */
  /* Of TallyStroke. Measuring adds the lines that it went by, for a dialog to show. */
  TallyList *evidence;
  TallyTeam *team; /* for measuring; only lack of memory stops it */
} TallyPictureView;

/* Clear the facts even if this fails. */
gboolean tally_learn_picture(TallyJob *job, TallyPictureFacts *facts, GError **error);
void tally_picture_facts_clear(TallyPictureFacts *facts);

/* A pixel's height over its width, from the options or else the resolution. */
double tally_pixel_aspect_of(const TallyJob *job);

/* From 35 mm terms. */
double tally_focal_length_in_pixels(const TallyPictureFacts *facts, double millimetres);
#define TALLY_USUAL_FOCAL_LENGTH 28.0

/* A rectangle of the input's pixels, in square coordinates, and the reverse. */
TallyRect tally_squared_rect(const TallyPictureFacts *facts, TallyRect pixels);
TallyRect tally_unsquared_rect(const TallyPictureFacts *facts, TallyRect part);

void tally_add_evidence(const TallyPictureView *view, TallyXY from, TallyXY to);

typedef struct {
  double degrees;    /* counter-clockwise */
  double confidence; /* from 0 to 1 */
} TallyTilt;
