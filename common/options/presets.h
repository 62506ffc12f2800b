/* Named options: Tally's own, and the user's in a key file that every front end shares. */
#pragma once

#include "common/options/options.h"

typedef struct {
  char *name;
  const char *label; /* translated; NULL for one of the user's own */
  char *options;
} TallyPreset;

/* An array of TallyPreset, Tally's first. One of the user's hides Tally's of the same name. If
 * their file cannot be read, this sets `error` and still returns Tally's. */
GArray *tally_presets_of(const TallyFilter *filter, GError **error);

/* Of the user's file, through any link, so that saving leaves the link in place. */
char *tally_presets_path(void);

/* Between commas. */
char *tally_preset_names(const GArray *presets);

/* Sets the options that the preset names, but not those given by name in the driver. */
gboolean tally_preset_apply(TallyOptions *options, const char *name, GError **error);

/* Applies a string of options. A preset=NAME in it is applied first. */
gboolean tally_options_parse(TallyOptions *options, const char *string, GError **error);

/* Whether presets hold it. Maps, places in one picture and the device are not held. */
gboolean tally_preset_holds(const TallyParam *param);

/* Stores the options under a name, in any letter case, or with NULL options deletes that preset.
 * Programs that store at once take turns. */
gboolean tally_preset_store(const TallyFilter *filter, const char *name,
                            const TallyOptions *options, GError **error);
