/* Filters ▸ Tally ▸ Straighten: levels a picture, corrects its perspective or cuts out sheets. */
#include "common/straighten/straighten.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/straighten/params.h"
#include "common/straighten/view.h"
#include "plugins/gimp/plug-in.h"
#include "plugins/gimp/turn-layout.h"

#include <math.h>

/* How far within the picture the handles wait if no sheet was found, as a share of its sides. */
#define HANDLES_INSET 0.1

static double number_in(const GPtrArray *records, const char *name) {
  GVariant *value = tally_record_get(records->pdata[0], name, TALLY_IN_JSON);
  return value ? g_variant_get_double(value) : 0;
}

/* Level or upright, whichever it is nearer to in the preview. */
static void level_by(TallyOptions *options, const TallyResults *shown, TallyXY from, TallyXY to) {
  const double down = (to.y - from.y) * tally_pixel_aspect_of(shown->job),
               slope = tally_direction(-down, to.x - from.x),
               before = tally_turn_at(shown->job->records, 0).degrees;
  tally_set_as_shown(options, &tally_param_angle,
                     remainder(before + remainder(slope - before, 90), 360));
}

/* The found outline with a corner nearest to the pointer. It is left as it is if there is none. */
static void take_nearest(const TallyResults *results, TallyXY pointer, TallyQuad *outline) {
  double least = INFINITY;
  for (guint i = 0; i < results->job->records->len; i++) {
    const TallyTurn turn = tally_turn_at(results->job->records, i);
    for (int corner = 0; turn.has_corners && corner < 4; corner++) {
      const double distance = tally_distance(turn.corners.corners[corner], pointer);
      if (distance < least) {
        least = distance;
        *outline = turn.corners;
      }
    }
  }
}

static gboolean get_figure(const TallyOptions *options, const TallyResults *latest,
                           const TallyImageInfo *image, TallyXY pointer, TallyFigure *figure) {
  const int left = (int)(HANDLES_INSET * image->width), top = (int)(HANDLES_INSET * image->height);
  TallyQuad outline =
      tally_quad_around(left, top, image->width - 2 * left, image->height - 2 * top);
  if (!tally_corners_given(options, &outline) && latest)
    take_nearest(latest, pointer, &outline);
  *figure = (TallyFigure){.is_outline = TRUE};
  for (int i = 0; i < 4; i++)
    figure->corners[i] = (TallyXY){outline.corners[i].x + 0.5, outline.corners[i].y + 0.5};
  return tally_param_corners.applies(options);
}

/* The option refuses sides that cross, so a corner stops where they would. */
static void set_figure(TallyOptions *options, const TallyImageInfo *image G_GNUC_UNUSED,
                       const TallyFigure *figure, TallyGrip moved G_GNUC_UNUSED) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < 4; i++)
    g_string_append_printf(text, "%s%s,%s", i ? "," : "",
                           tally_number_text(round((figure->corners[i].x - 0.5) * 10) / 10).text,
                           tally_number_text(round((figure->corners[i].y - 0.5) * 10) / 10).text);
  tally_options_set(options, &tally_param_corners, text->str, NULL);
}

static double percent_sure(const TallyResults *results) {
  return 100 * number_in(results->job->records, "confidence");
}

static gboolean is_doubtful(const TallyResults *results) {
  return number_in(results->job->records, "confidence") <
         tally_options_real(results->job->options, &tally_param_min_confidence);
}

static char *describe_tilt(const TallyResults *results) {
  const double tilt = number_in(results->job->records, "measured-angle"),
               percent = percent_sure(results);
  if (percent == 0)
    return g_strdup(_("Nothing was found to level it by."));
  if (is_doubtful(results) && tally_param_angle.applies(results->job->options))
    return g_strdup_printf(_("The tilt is unclear. To try the best guess, type %s as Tilt."),
                           tally_rounded_text(tilt, 3).text);
  if (tilt == 0)
    return g_strdup_printf(_("The picture looks level (confidence %.0f%%)."), percent);
  return g_strdup_printf(tilt > 0
                             ? _("The picture leans %.2f° counter-clockwise (confidence %.0f%%).")
                             : _("The picture leans %.2f° clockwise (confidence %.0f%%)."),
                         fabs(tilt), percent);
}

static char *describe_verticals(const TallyResults *results) {
  const double percent = percent_sure(results);
  if (percent == 0)
    return g_strdup(_("No verticals were found."));
  if (is_doubtful(results))
    return g_strdup_printf(_("The verticals are unclear (confidence %.0f%%)."), percent);
  if (!tally_turn_at(results->job->records, 0).moves)
    return g_strdup(_("The verticals meet too steeply. Try a lower Strength."));
  return g_strdup_printf(_("The red lines were used (confidence %.0f%%)."), percent);
}

static char *describe_sheets(const TallyResults *results) {
  const TallyTurn turn = tally_turn_at(results->job->records, 0);
  TallyQuad given;
  if (results->job->records->len > 1)
    return g_strdup_printf(_("Sheets found: %u."), results->job->records->len);
  if (tally_corners_given(results->job->options, &given))
    return g_strdup(_("The corners are your own."));
  if (!turn.has_corners)
    return g_strdup(_("No sheet was found."));
  return g_strdup_printf(turn.moves ? _("A sheet was found (confidence %.0f%%).")
                                    : _("The sheet's outline is unclear (confidence %.0f%%)."),
                         percent_sure(results));
}

static char *describe_finding(const TallyResults *results) {
  if (tally_turn_at(results->job->records, 0).sheet > 0)
    return describe_sheets(results);
  return tally_only_levels(results->job->options) ? describe_tilt(results)
                                                  : describe_verticals(results);
}

static char *describe_change(const TallyResults *results) {
  const TallyTurn turn = tally_turn_at(results->job->records, 0);
  if (!turn.moves || turn.target == TALLY_TURN_NOTHING)
    return g_strdup(_("The picture will be left as it is."));
  if (results->job->records->len > 1)
    return g_strdup(_("Each will be a new layer, and this one will be hidden."));
  if (turn.has_corners || tally_perspective_chosen(results->job->options) != TALLY_PERSPECTIVE_OFF)
    return g_strdup_printf(turn.has_corners ? _("It will be cut out, as %d×%d pixels.")
                                            : _("The corrected picture will be %d×%d pixels."),
                           turn.width, turn.height);
  return g_strdup_printf(turn.degrees > 0 ? _("It will be turned %.2f° clockwise.")
                                          : _("It will be turned %.2f° counter-clockwise."),
                         fabs(turn.degrees));
}

static char *describe(const TallyResults *results) {
  g_autofree char *finding = describe_finding(results);
  g_autofree char *change = describe_change(results);
  return g_strjoin("\n", finding, change, NULL);
}

static const char *advise(const TallyOptions *options, TallyCircumstances circumstances) {
  if (circumstances.is_limited && tally_param_min_confidence.applies(options))
    return _("Only the selection is measured.");
  if (tally_param_angle.applies(options))
    return _("Drag along anything that should be level or upright.");
  if (tally_param_perspective_strength.applies(options))
    return _("If it looks top-heavy, lower the Strength.");
  if (!tally_param_corners.applies(options))
    return NULL;
  return tally_sheets_wanted(options) > 1 ? _("Dragging a corner takes that sheet alone.")
                                          : _("Drag the handles onto the sheet's corners.");
}

static GVariant *angle(const GPtrArray *records) {
  return g_variant_new_double(number_in(records, "angle"));
}

static GVariant *measured_angle(const GPtrArray *records) {
  return g_variant_new_double(number_in(records, "measured-angle"));
}

static GVariant *confidence(const GPtrArray *records) {
  return g_variant_new_double(number_in(records, "confidence"));
}

static void add_numbers(GVariantBuilder *numbers, GVariant *value) {
  if (!g_variant_is_container(value)) {
    g_variant_builder_add_value(numbers, value);
    return;
  }
  for (size_t i = 0; i < g_variant_n_children(value); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(value, i);
    add_numbers(numbers, child);
  }
}

/* Of one record after another. */
static GVariant *all_numbers(const GPtrArray *records, const char *name) {
  GVariantBuilder numbers;
  g_variant_builder_init(&numbers, G_VARIANT_TYPE("ad"));
  for (guint i = 0; i < records->len; i++) {
    GVariant *value = tally_record_get(records->pdata[i], name, TALLY_IN_JSON);
    if (value)
      add_numbers(&numbers, value);
  }
  return g_variant_builder_end(&numbers);
}

static GVariant *transform(const GPtrArray *records) {
  return all_numbers(records, "transform");
}

static GVariant *corners(const GPtrArray *records) {
  return all_numbers(records, "corners");
}

static GVariant *sheets(const GPtrArray *records) {
  int count = 0;
  for (guint i = 0; i < records->len; i++) {
    const TallyRecord *record = records->pdata[i];
    count += !record->unchanged && tally_record_turn(record).has_corners;
  }
  return g_variant_new_int32(count);
}

static const TallyReturn returns[] = {
    {"applied-angle", N_("The counter-clockwise tilt that was acted on, in degrees"), "d", angle},
    {"measured-angle", N_("The tilt that was found"), "d", measured_angle},
    {"confidence", N_("From 0 to 1"), "d", confidence},
    {"transform",
     N_("The matrix from the layer's pixel centres to the result's, row by row, for each sheet in "
        "turn"),
     "ad", transform},
    {"sheet-corners", N_("X and Y of the four corners of each sheet in turn"), "ad", corners},
    {"sheets", N_("How many sheets were found"), "i", sheets},
    {NULL, NULL, NULL, NULL},
};

static const TallySection sections[] = {
    {NULL, TALLY_PARAMS(&tally_param_perspective, &tally_param_angle,
                        &tally_param_perspective_strength, &tally_param_corners, &tally_param_mode,
                        &tally_param_max_angle, &tally_param_max_sheets)},
    {N_("Result"), TALLY_PARAMS(&tally_param_canvas, &tally_param_turn)},
    {NULL, NULL},
};

int main(int argc, char **argv) {
  static const TallyParam *const corrections[] = {&tally_param_angle, &tally_param_corners, NULL};
  static const TallyPlugIn plug_in = {
      .filter = &tally_straighten_filter,
      .guide = "straighten.md",
      .menu_label = N_("_Straighten..."),
      .sections = sections,
      .describe = describe,
      .advise = advise,
      .get_figure = get_figure,
      .set_figure = set_figure,
      .takes_line = tally_only_levels,
      .set_line = level_by,
      .corrections = corrections,
      .returns = returns,
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
