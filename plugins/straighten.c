/* Filters ▸ Tally ▸ Straighten: levels the layer or the whole image. */
#include "common/straighten/straighten.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/straighten/params.h"
#include "plugins/gimp/plug-in.h"

#include <math.h>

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

static double number_in(const TallyRecord *record, const char *name) {
  GVariant *value = tally_record_get(record, name, TALLY_IN_JSON);
  return value ? g_variant_get_double(value) : 0;
}

static char *describe_tilt(const TallyResults *results) {
  const TallyRecord *record = results->job->records->pdata[0];
  const double tilt = number_in(record, "measured-angle"),
               confidence = number_in(record, "confidence"), percent = 100 * confidence;
  if (confidence < tally_options_real(results->job->options, &tally_param_min_confidence))
    return g_strdup_printf(_("The tilt is unclear. To try the best guess, type %s as Tilt."),
                           tally_rounded_text(tilt, 3).text);
  if (tilt == 0)
    return g_strdup_printf(_("The picture looks level (confidence %.0f%%)."), percent);
  return g_strdup_printf(tilt > 0
                             ? _("The picture leans %.2f° counter-clockwise (confidence %.0f%%).")
                             : _("The picture leans %.2f° clockwise (confidence %.0f%%)."),
                         fabs(tilt), percent);
}

static char *describe_turn(TallyTurn turn) {
  if (turn.degrees == 0 || turn.target == TALLY_TURN_NOTHING)
    return g_strdup(_("It will not be turned."));
  return g_strdup_printf(turn.degrees > 0 ? _("It will be turned %.2f° clockwise.")
                                          : _("It will be turned %.2f° counter-clockwise."),
                         fabs(turn.degrees));
}

static char *describe(const TallyResults *results) {
  g_autofree char *tilt = describe_tilt(results);
  g_autofree char *turn = describe_turn(turn_of(results));
  return g_strjoin("\n", tilt, turn, NULL);
}

static GVariant *field(const TallyRecord *record, const char *name) {
  return g_variant_new_double(number_in(record, name));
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
      .guide = "lines.md",
      .menu_label = N_("_Straighten..."),
      .place = place,
      .describe = describe,
      .preview_turn = preview_turn,
      .draw_over = draw_over,
      .returns = returns,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
