/* All that a plug-in's own program sees. Nothing here depends on the version of GIMP or GTK. */
#pragma once

#include "common/engine/job.h"
#include "common/image/memory-image.h"
#include "common/report/turn.h"
#include "draw/figure.h"

/* The value of a map option that names the selection. */
#define TALLY_SELECTION "selection"

/* A finished job and the outputs that it opened. */
typedef struct {
  TallyJob *job;
  GPtrArray *rasters;     /* of TallyRaster */
  const char *also_taken; /* the name of an output that no option asks for, or NULL */
} TallyResults;

typedef struct {
  char *name;
  TallySource *pixels; /* grey or RGB; with alpha if it is aligned */
} TallyLayer;

/* What to put into the image. */
typedef struct {
  GArray *layers;        /* of TallyLayer, topmost first; they are freed with the placement */
  gboolean grouped;      /* in a group named after the filter */
  gboolean by_band;      /* a layer for each band, of which the one that was previewed is to show */
  gboolean aligned;      /* pixel for pixel with the source, so that a selection limits it */
  gboolean measured;     /* as numbers, in a new 32-bit float image */
  gboolean apart;        /* in a new image, since it does not suit this one */
  GArray *path, *guides; /* of TallyStroke, or NULL; they are freed with the placement */
} TallyPlacement;

/* A result that GIMP 3 returns beside the report: an integer, a double, doubles or strings. */
typedef struct {
  const char *name, *help;
  const char *type; /* "i", "d", "ad" or "as" */
  GVariant *(*get)(const GPtrArray *records);
} TallyReturn;

/* Rows of the form that belong together. */
typedef struct {
  const char *title;               /* translatable, or NULL */
  const TallyParam *const *params; /* ends with NULL */
} TallySection;

#define TALLY_PARAMS(...) ((const TallyParam *const[]){__VA_ARGS__, NULL})

/* What the image has to offer beyond the options. */
typedef struct {
  gboolean is_limited;  /* by a selection */
  gboolean has_own_map; /* its file holds the plug-in's `clicked_map` */
} TallyCircumstances;

/* The GEGL operation that output=filter attaches. Its properties have the options' names. */
typedef struct {
  const char *operation;
  /* Optional, translatable. The plug-in's own label beside the operation's entry in the menu. */
  const char *plug_in_label;
  /* Optional. Whether a selection changes the result, beyond limiting where it shows. */
  gboolean (*depends_on_selection)(const TallyOptions *options);
  /* Optional. A map of which only the brightness counts, so that greys are stored as one band. */
  const TallyParam *grey_map;
} TallyLiveFilter;

typedef enum { TALLY_MENU_TOP, TALLY_MENU_MEASURE, TALLY_MENU_FOLDERS } TallySubmenu;

typedef struct {
  const TallyFilter *filter;
  const char *guide;      /* its page in docs/guide */
  const char *menu_label; /* translatable */
  TallySubmenu submenu;
  TallyLiveFilter live; /* optional */

  /* Optional. Adjusts a job before it runs; a preview that is zoomed out has a scale below 1. */
  void (*prepare)(TallyJob *job, TallyOptions *options, double scale);
  /* Not for a mask or a transform. */
  void (*place)(const TallyResults *results, gboolean deep, TallyPlacement *placement);
  /* Optional. Whether the picture is light alone, for a layer in Addition mode. */
  gboolean (*adds_light)(const TallyOptions *options);
  /* Optional. Whether the picture is wider than its source. */
  gboolean (*widens)(const TallyOptions *options);

  /* Optional; ends with no params. These rows come first, and the form hides what does not apply.
   */
  const TallySection *sections;
  /* Optional. Sets what the dialog opens on, where the defaults would show too little. */
  void (*suggest)(TallyOptions *options, const TallyImageInfo *image);
  /* Optional. What was measured, in two translated lines at most, in place of the table. */
  char *(*describe)(const TallyResults *results);
  /* Optional. What to do next, translated, or NULL. */
  const char *(*advise)(const TallyOptions *options, TallyCircumstances circumstances);

  /* Optional. Makes the options suit a picture `factor` times smaller, or is FALSE if it cannot. */
  gboolean (*shrink)(TallyOptions *options, int factor);
  /* Optional. The option above which a pixel is a light, so that shrinking keeps small ones. */
  const TallyParam *light_threshold;
  /* Optional. The option that a click in the preview sets to its place, and the map that this
   * needs. If none is chosen, the click takes the photograph's own. */
  const TallyParam *clicked, *clicked_map;
  /* Optional. Handles to drag, in the picture's pixels, or FALSE if the options have none. `latest`
   * may be NULL, or older than the options. Of several figures it gives the pointer's. */
  gboolean (*get_figure)(const TallyOptions *options, const TallyResults *latest,
                         const TallyImageInfo *image, TallyXY pointer, TallyFigure *figure);
  void (*set_figure)(TallyOptions *options, const TallyImageInfo *image, const TallyFigure *figure,
                     TallyGrip moved);
  /* Optional. A mask among the outputs by which a switch tints the preview, and that switch's
   * translatable label. */
  const char *tinted_output, *tint_label;
  /* Optional. The option that holds the strokes of a brush on the preview. */
  const TallyParam *brushed;
  /* Optional. Further options for previews. */
  const char *preview_options;

  /* The preview draws either over the picture, in its pixels, or a chart and table in its place. A
   * transform needs neither. */
  void (*draw_over)(cairo_t *cr, const TallyResults *results, int band);
  void (*draw_chart)(cairo_t *cr, const TallyResults *results, int width, int height);

  /* Optional. A panel beside the picture, and the translatable label of the switch that shows it.
   * What the pointer is on there, or −1, is the `band` of both drawings. */
  const char *panel_label;
  void (*draw_beside)(cairo_t *cr, const TallyResults *results, TallyRect panel, int band);
  int (*band_at)(const TallyResults *results, TallyRect panel, double x, double y);

  /* Optional, for a transform. Whether a line can be dragged along its preview, and what that
   * sets. The ends are in the source's pixels. */
  gboolean (*takes_line)(const TallyOptions *options);
  void (*set_line)(TallyOptions *options, const TallyResults *shown, TallyXY from, TallyXY to);
  /* Optional; ends with NULL. Options that overrule what is measured in one picture. A button
   * resets them, and they are not remembered. */
  const TallyParam *const *corrections;

  const TallyReturn *returns; /* ends with a NULL name; or NULL */
} TallyPlugIn;

/* Takes the name and the pixels. */
void tally_placement_add(TallyPlacement *placement, char *name, TallySource *pixels);

/* The `place` of a filter that paints. Such a filter needs no drawing for its preview. */
void tally_place_picture(const TallyResults *results, gboolean deep, TallyPlacement *placement);

/* Divides an option that is a number, or an X,Y pair, by `factor`. */
void tally_shrink_option(TallyOptions *options, const TallyParam *param, int factor);

/* Sets a number, within its range and rounded as the form shows it. */
void tally_set_as_shown(TallyOptions *options, const TallyParam *param, double number);

/* Borrows the picture, and gives it alpha. */
TallySource *tally_picture_layer_new(const TallyRaster *picture, int width, int height);

int tally_plug_in_main(const TallyPlugIn *plug_in, int argc, char **argv);
