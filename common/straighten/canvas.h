/* Where a moved picture lies on its new canvas, and how large that is. Matrices come in square
 * coordinates, and these set the turn's own matrix, width and height in pixels. */
#pragma once

#include "common/report/turn.h"
#include "common/straighten/view.h"

/* By the turn's degrees and canvas, about the centre of some of the input's pixels. */
void tally_frame_rotation(const TallyPictureFacts *facts, TallyRect pixels, TallyTurn *turn);

/* The matrix takes the picture's centre to 0,0. FALSE if it makes the picture or its canvas over
 * four times as large. */
gboolean tally_frame_projection(const TallyPictureFacts *facts, TallyMatrix matrix,
                                TallyTurn *turn);

/* The matrix takes a sheet to the rectangle from 0,0 to `size`. */
void tally_frame_sheet(const TallyPictureFacts *facts, TallyMatrix matrix, TallyXY size,
                       TallyTurn *turn);
