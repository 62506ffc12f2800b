/* What the value of a map option stands for in GIMP. */
#pragma once

#include "common/options/options.h"
#include "plugins/gimp/gimp.h"

typedef struct {
  char *value, *label;
} TallyMapChoice;

/* All that the option can name, as seen from the drawable being filtered, beginning with none. An
 * array of TallyMapChoice. */
GArray *tally_map_choices(TallyItem drawable, const TallyParam *param);

/* The value that asks for the photograph's own map, or NULL if that is not to be had. */
const char *tally_own_map_value(TallyItem drawable, const TallyParam *param);

/* The value that names the selection, or NULL if nothing is selected. */
char *tally_selection_value(TallyItem drawable);

/* The map that an option names: a drawable by its name or ID, or else `selection`, `layer-mask` or
 * `embedded`. */
TallySource *tally_map_source_new(TallyItem drawable, const TallyParam *param, const char *name,
                                  GError **error);

/* Then it does not limit the result. */
gboolean tally_selection_is_subject(TallyItem drawable, const TallyOptions *options);

/* Then it does not hide any of the result. */
gboolean tally_mask_is_subject(TallyItem drawable, const TallyOptions *options);
