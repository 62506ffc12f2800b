/* One way to speak to both GIMPs. Version 3 has objects where 2.10 has IDs, and renames some calls.
 */
#pragma once

#include "common/base/portable.h"

#include <libgimp/gimp.h>

#if GIMP_MAJOR_VERSION >= 3
typedef GimpImage *TallyImage;
typedef GimpItem *TallyItem;
#define AS_DRAWABLE GIMP_DRAWABLE
#define AS_LAYER GIMP_LAYER
#define AS_MASK GIMP_LAYER_MASK
#define AS_CHANNEL GIMP_CHANNEL
#define AS_PATH GIMP_PATH
#define AS_ITEM GIMP_ITEM
#define TALLY_NONE NULL
#define gimp_get_pdb_error() gimp_pdb_get_last_error(gimp_get_pdb())
#else
typedef gint32 TallyImage;
typedef gint32 TallyItem;
#define AS_DRAWABLE(item) (item)
#define AS_LAYER(item) (item)
#define AS_MASK(item) (item)
#define AS_CHANNEL(item) (item)
#define AS_PATH(item) (item)
/* 2.10 answers -1 for none, and takes 0 as well. */
#define AS_ITEM(item) tally_id_or_none(item)
#define TALLY_NONE 0
static inline gint32 tally_id_or_none(gint32 id) {
  return MAX(id, 0);
}
#define gimp_drawable_get_width gimp_drawable_width
#define gimp_drawable_get_height gimp_drawable_height
#define gimp_drawable_get_offsets gimp_drawable_offsets
#define gimp_image_get_width gimp_image_width
#define gimp_image_get_height gimp_image_height
#define gimp_path_new gimp_vectors_new
#define gimp_path_bezier_stroke_new_moveto gimp_vectors_bezier_stroke_new_moveto
#define gimp_path_bezier_stroke_lineto gimp_vectors_bezier_stroke_lineto
#define gimp_image_insert_path gimp_image_insert_vectors
#define gimp_image_get_base_type gimp_image_base_type
#define GIMP_ROTATE_DEGREES90 GIMP_ROTATE_90
#define GIMP_ROTATE_DEGREES180 GIMP_ROTATE_180
#define GIMP_ROTATE_DEGREES270 GIMP_ROTATE_270
#define GIMP_PRECISION_U8_NON_LINEAR GIMP_PRECISION_U8_GAMMA
#define GIMP_PRECISION_FLOAT_NON_LINEAR GIMP_PRECISION_FLOAT_GAMMA
#endif

/* TALLY_NONE if there is no such drawable. */
TallyItem tally_drawable_by_id(int id);
int tally_item_id(TallyItem item);

/* Each is an array of TallyItem. */
GArray *tally_image_layers(TallyImage image);
GArray *tally_image_channels(TallyImage image);
GArray *tally_image_paths(TallyImage image);
GArray *tally_item_children(TallyItem item);

TallyItem tally_group_new(TallyImage image, const char *name);

void tally_activate_layer(TallyItem layer);

/* Never in GIMP 3, which has no chains. */
gboolean tally_item_is_chained(TallyItem item);
void tally_chain_item(TallyItem item, gboolean chained);

/* Non-destructive ones, which GIMP 2.10 lacks. */
gboolean tally_has_visible_filters(TallyItem drawable);

/* To a colour as the drawable stores it. */
void tally_set_background(TallyItem drawable, const double rgb[3], gboolean linear);

#if GIMP_MAJOR_VERSION >= 3
typedef struct {
  GList *(*query)(GimpPlugIn *owner);
  GimpProcedure *(*create)(GimpPlugIn *owner, const char *name);
} TallyProcedures;

/* The `main` of a plug-in that offers these. */
int tally_gimp3_main(const TallyProcedures *procedures, int argc, char **argv);
#else
/* Last values, which GIMP 2.10 keeps until it quits. What was never remembered is "". */
void tally_remember_text(const char *key, const char *text);
char *tally_recall_text(const char *key);
#endif
