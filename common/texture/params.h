/* The parameters of `texture` and `cooccurrence`, and the readers of their text values. */
#pragma once

#include "common/options/options.h"
#include "common/texture/formulas.h"

extern const TallyParam tally_param_channel, tally_param_levels, tally_param_range,
    tally_param_quantize, tally_param_distance, tally_param_angles, tally_param_offsets,
    tally_param_combine, tally_param_window_features, tally_param_matrix_features,
    tally_param_first_level, tally_param_nodata, tally_param_window, tally_param_step,
    tally_param_raw, tally_param_labels, tally_param_directed, tally_param_stack,
    tally_param_range_of, tally_param_bin_width, tally_param_matrices;

typedef enum {
  TALLY_QUANTIZE_LINEAR,
  TALLY_QUANTIZE_LOG,
  TALLY_QUANTIZE_EQUAL_COUNT
} TallyQuantize;

typedef enum { TALLY_STACK_PAGES, TALLY_STACK_SLICES, TALLY_STACK_VOLUME } TallyStackKind;
typedef enum { TALLY_RANGE_OF_IMAGE, TALLY_RANGE_OF_LABEL, TALLY_RANGE_OF_STACK } TallyRangeOf;

TallyStackKind tally_stack_kind(const TallyOptions *options);

/* Whether a file's pages are needed together, as one stack. */
gboolean tally_needs_stack(const TallyOptions *options);

/* 0 for none. */
double tally_bin_width(const TallyOptions *options);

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
  int dz[TALLY_MAX_OFFSETS];                                 /* towards later slices */
  char names[TALLY_MAX_OFFSETS][sizeof "-1024,-1024,-1024"]; /* the angle, or the offset */
} TallyDirections;

gboolean tally_check_directions(const TallyOptions *options, GError **error);
void tally_read_directions(const TallyOptions *options, TallyDirections *directions);

/* What both filters check before they read anything. */
gboolean tally_check_texture_options(const TallyOptions *options, GError **error);
