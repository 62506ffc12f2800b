/* Filters ▸ Tally ▸ Straighten: levels the layer or the whole image. */
#include "common/base/i18n.h"
#include "common/lines/lines.h"
#include "plugins/gimp/plug-in.h"

enum { GRID_CELLS = 12 };

static TallyTurn turn_of(const TallyResults *results) {
  return tally_record_turn(results->job->records->pdata[0]);
}

static void place(const TallyResults *results, gboolean deep G_GNUC_UNUSED,
                  TallyPlacement *placement) {
  placement->turn = turn_of(results);
}

static double preview_turn(const TallyResults *results) {
  return turn_of(results).degrees;
}

/* A grid to judge the result by, and the outline of the new canvas. */
static void draw_over(cairo_t *cr, const TallyResults *results, int band G_GNUC_UNUSED) {
  const TallyImageInfo *image = &results->job->source->info;
  const TallyTurn turn = turn_of(results);
  const int spacing = tally_divide_up(MAX(image->width, image->height), GRID_CELLS);
  int width = image->width, height = image->height;
  if (turn.degrees != 0)
    tally_turned_size(&turn, &width, &height);
  cairo_rectangle(cr, (image->width - width) / 2.0, (image->height - height) / 2.0, width, height);
  for (int at = spacing; at < MAX(image->width, image->height); at += spacing) {
    cairo_move_to(cr, at, 0);
    cairo_line_to(cr, at, image->height);
    cairo_move_to(cr, 0, at);
    cairo_line_to(cr, image->width, at);
  }
  cairo_identity_matrix(cr);
  cairo_set_line_width(cr, 1);
  cairo_set_source_rgba(cr, 0, 0.6, 1, 0.7);
  cairo_stroke(cr);
}

static GVariant *field(const TallyRecord *record, const char *name) {
  GVariant *value = tally_record_get(record, name, TALLY_IN_JSON);
  return g_variant_new_double(value ? g_variant_get_double(value) : 0);
}

static GVariant *angle(const TallyRecord *record) {
  return field(record, "angle");
}

static GVariant *measured_angle(const TallyRecord *record) {
  return field(record, "measured-angle");
}

static GVariant *confidence(const TallyRecord *record) {
  return field(record, "confidence");
}

int main(int argc, char **argv) {
  static const TallyReturn returns[] = {
      {"applied-angle", N_("The counter-clockwise tilt that was acted on, in degrees"), "d", angle},
      {"measured-angle", N_("The tilt that was found"), "d", measured_angle},
      {"confidence", N_("From 0 to 1"), "d", confidence},
      {NULL, NULL, NULL, NULL},
  };
  static const TallyPlugIn plug_in = {
      .filter = &tally_straighten_filter,
      .menu_label = N_("_Straighten..."),
      .place = place,
      .preview_turn = preview_turn,
      .draw_over = draw_over,
      .returns = returns,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
