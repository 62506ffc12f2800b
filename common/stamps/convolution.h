/* One stamp at every pixel, which is a convolution, on CPU threads. The bytes are stamping's. */
#pragma once

#include "common/engine/stage.h"
#include "common/stamps/convolution-work.h"
#include "common/stamps/table.h"

/* Whether its memory, which grows as the reach squared, is a small part of the budget. */
gboolean tally_convolution_fits(const TallyStamping *plan, size_t budget);

/* For the first `channels` channels of a finished table's first stamp, or of one for each plane. */
gboolean tally_convolution_init(TallyConvolution *convolution, TallyStampTable *table, int channels,
                                size_t budget, GError **error);
void tally_convolution_clear(TallyConvolution *convolution);

/* Sets the memory and the time that a stage takes on the CPU, with plain steps. */
void tally_describe_convolution(const TallyConvolution *convolution, TallyStage *stage);

size_t tally_convolution_scratch(const TallyConvolution *convolution, TallyRect cells);
void tally_convolve_tile(const TallyConvolution *convolution, TallyRect cells,
                         const TallyConvolutionSteps *steps, const void *context, void *scratch,
                         TallyTeam *team);
