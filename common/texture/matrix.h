/* The features of whole matrices. Only the host computes them, from exact counts. */
#pragma once

#include "common/texture/setup.h"

/* `counts` holds a directed matrix for each direction. `values` gets, feature by feature,
 * tally_texture_values_per_feature() values. `scratch` has room for two matrices. */
void tally_matrix_features(const TallyTextureSetup *setup, const uint64_t *counts, double *values,
                           double *scratch);

/* The maximal correlation coefficient of a symmetric matrix that is not all zeros. `scaled` has
 * room for another. */
double tally_matrix_mcc(const double *matrix, int levels, double *scaled);
