/* The arrays that plans read: a copy of the layer and the decoded maps, on the host and perhaps on
 * the GPU too. */
#pragma once

#include "plugins/gegl/gpu.h"
#include "plugins/gegl/mirror.h"
#include "plugins/gegl/request.h"

typedef struct {
  const char *name;
  char *uri; /* of a map */
  TallyArray on_host;
  const TallyArray *on_gpu;
} TallyResident;

typedef struct {
  TallyResident all[1 + TALLY_MOST_MAPS]; /* the picture first */
  int count;
  gboolean blank;    /* nothing of the picture has been read */
  TallyLiveGpu *gpu; /* that holds all of them, or NULL */
} TallyResidents;

gboolean tally_residents_init(TallyResidents *residents, const TallyInput *input, GError **error);
void tally_residents_clear(TallyResidents *residents);
size_t tally_residents_size(const TallyResidents *residents);

gboolean tally_residents_have_maps(const TallyResidents *residents, const TallyRequest *request);
gboolean tally_residents_set_maps(TallyResidents *residents, const TallyRequest *request,
                                  GError **error);

/* Brings the picture on the host up to date. tally_residents_upload() must get what has changed. */
void tally_residents_read(TallyResidents *residents, const TallyInput *input, TallyRegion within,
                          TallyTiles *changed);
gboolean tally_residents_upload(const TallyResidents *residents, TallyRegion changed,
                                GError **error);

/* NULL, which cannot fail, frees the copies on the GPU. */
gboolean tally_residents_move(TallyResidents *residents, TallyLiveGpu *gpu, GError **error);

/* Free it before the maps are set or anything is moved. */
TallyPlan *tally_residents_plan(const TallyResidents *residents, const char *filter,
                                const char *options, const TallyPlan *earlier, GError **error);
