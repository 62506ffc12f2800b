/* The maps that go with one input file, such as its mask. */
#pragma once

#include "common/engine/job.h"
#include "driver/cli/command.h"
#include "driver/files/input.h"

typedef struct TallyMaps TallyMaps;

/* How the command reads a map, or with no parameter its input. */
TallyReading tally_reading_for(const TallyCommand *command, const TallyParam *param);

/* Moves what reading a file had to say into the job. `map_name` is NULL for the input itself. */
void tally_take_warnings(TallyJob *job, TallyInput *input, const char *map_name);

/* Borrows all three. `name` is the input's, as it was given. */
TallyMaps *tally_maps_new(const TallyCommand *command, const char *name, const TallyInput *input);
void tally_maps_free(TallyMaps *maps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyMaps, tally_maps_free)

/* Whether the depth map is to come from the input's own file. */
gboolean tally_maps_use_own_depth(const TallyMaps *maps);

/* Gives the job the maps for a page of the input. */
gboolean tally_maps_open(TallyMaps *maps, TallyJob *job, int page, GError **error);

/* If the error is about a map, puts its file's name in it. */
void tally_maps_name_culprit(const TallyMaps *maps, GError **error);
