/* The parameters of `texture` and `cooccurrence`, and the readers of their text values. */
#pragma once

#include "common/options/options.h"
#include "common/texture/formulas.h"

extern const TallyParam tally_param_channel, tally_param_levels, tally_param_range,
    tally_param_quantize, tally_param_distance, tally_param_angles, tally_param_offsets,
    tally_param_combine, tally_param_window_features, tally_param_matrix_features,
    tally_param_first_level, tally_param_nodata, tally_param_window, tally_param_step,
    tally_param_raw, tally_param_labels, tally_param_directed;

typedef enum {
  TALLY_QUANTIZE_LINEAR,
  TALLY_QUANTIZE_LOG,
  TALLY_QUANTIZE_EQUAL_COUNT
} TallyQuantize;

typedef struct {
  double value;
  gboolean percent;
} TallyRangeEnd;

typedef struct {
  gboolean automatic; /* decided by the sample type */
  TallyRangeEnd ends[2];
} TallyRange;

/* "data" reads as 0% to 100%, and so does "auto". */
gboolean tally_parse_range(const char *text, TallyRange *range, GError **error);

typedef struct {
  int count;
  TallyOffset offsets[TALLY_MAX_OFFSETS];
  char names[TALLY_MAX_OFFSETS][16]; /* the angle, or DX,DY */
} TallyDirections;

void tally_read_directions(const TallyOptions *options, TallyDirections *directions);

/* What both filters check before they read anything. */
gboolean tally_check_texture_options(const TallyOptions *options, GError **error);
