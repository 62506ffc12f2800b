/* What is measured: part of a picture, or a box of a stack with its slices one below another. */
#pragma once

#include "common/engine/job.h"
#include "common/image/stack.h"

typedef struct {
  TallySource *image;
  TallySource *mask;   /* a byte for each pixel, which is 0 outside the area; or NULL */
  TallySource *labels; /* or NULL */
  TallyRect area;
  TallyBox place; /* of those images in the job's source */
  TallySource *owned[4];
} TallySpecimen;

/* Fails unless the mask and the labels suit the job's source. */
gboolean tally_check_specimen(const TallyJob *job, GError **error);

void tally_specimen_init(TallySpecimen *specimen, const TallyJob *job, TallyBox box);
void tally_specimen_clear(TallySpecimen *specimen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallySpecimen, tally_specimen_clear)

/* Shrinks a box of a stack to what the mask may keep, since a tumour is a small part of a scan. */
gboolean tally_crop_to_mask(TallyJob *job, TallyBox *box, GError **error);
