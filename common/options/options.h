/* The values of one filter's parameters, valid at all times. */
#pragma once

#include "common/options/filter.h"

typedef enum {
  TALLY_IN_DRIVER,
  TALLY_IN_GIMP,
  TALLY_IN_LIBRARY, /* as in the driver, but with no files to write */
  TALLY_IN_PRESET   /* as in GIMP, but a value that is set counts as named */
} TallyHost;

TallyOptions *tally_options_new(const TallyFilter *filter, TallyHost host);
TallyOptions *tally_options_copy(const TallyOptions *options);
void tally_options_free(TallyOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyOptions, tally_options_free)

const TallyFilter *tally_options_filter(const TallyOptions *options);

/* The parameters on offer in this host: those of every filter, then the filter's own. Ends with
 * NULL. */
const TallyParam *const *tally_options_params(const TallyOptions *options);

/* NULL, with an error that lists the right names, if there is no such parameter. */
const TallyParam *tally_options_find(const TallyOptions *options, const char *name, GError **error);

gboolean tally_options_set(TallyOptions *options, const TallyParam *param, const char *text,
                           GError **error);

void tally_options_reset(TallyOptions *options, const TallyParam *param);

/* The words of a string such as "radius=12 depth='Depth map'", without their quotes. */
GStrv tally_options_split(const char *string, GError **error);

/* From one NAME=VALUE. */
gboolean tally_options_set_word(TallyOptions *options, const char *word, GError **error);

/* The values that differ from their defaults, as tally_options_parse reads them. */
char *tally_options_to_string(const TallyOptions *options);

/* Checks the values against each other. */
gboolean tally_options_check(const TallyOptions *options, GError **error);

/* A parameter that the filter or host lacks reads as its default; no value reads as "". */
const char *tally_options_text(const TallyOptions *options, const TallyParam *param);
double tally_options_real(const TallyOptions *options, const TallyParam *param);
int tally_options_int(const TallyOptions *options, const TallyParam *param);
gboolean tally_options_is_auto(const TallyOptions *options, const TallyParam *param);
gboolean tally_options_is_default(const TallyOptions *options, const TallyParam *param);

/* Whether it was set by name, in the driver or a preset. */
gboolean tally_options_was_named(const TallyOptions *options, const TallyParam *param);

/* Whether it differs from its default, or was set by name in the driver. GIMP passes every
 * argument. */
gboolean tally_options_was_given(const TallyOptions *options, const TallyParam *param);

/* The names chosen in a TALLY_PARAM_CHOICES, with "all" spelt out. */
char **tally_options_choices(const TallyOptions *options, const TallyParam *param);
