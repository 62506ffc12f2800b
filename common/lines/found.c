#include "common/lines/found.h"

#include "common/base/text.h"
#include "common/lines/params.h"

typedef struct {
  double theta, rho;
  guint32 votes;
  GArray *segments; /* of four doubles each */
} Found;

/* Later digits are noise, and the last bit of atan2 depends on the C library. */
static double rounded(double value, double scale) {
  return round(value * scale) / scale + 0.0;
}

static void add_segment(GArray *segments, const TallyLine *line, int first, int last) {
  const gboolean steep = tally_line_is_steep(line);
  double ends[2][2];
  for (int end = 0; end < 2; end++) {
    const double step = end ? last : first;
    ends[end][steep] = step;
    ends[end][!steep] = rounded(steep ? (line->rho - step * line->normal_y) / line->normal_x
                                      : (line->rho - step * line->normal_x) / line->normal_y,
                                1e3);
  }
  g_array_append_vals(segments, ends, 1);
}

static GArray *find_segments(const TallyOptions *options, const TallyLine *line,
                             const uint32_t *inked, int steps) {
  const double stride = 1 / fmax(fabs(line->normal_x), fabs(line->normal_y));
  const double longest_gap = tally_options_real(options, &tally_param_max_gap),
               shortest = tally_options_real(options, &tally_param_min_length);
  GArray *segments = g_array_new(FALSE, FALSE, 4 * sizeof(double));
  int first = -1, last = -1;
  for (int step = 0; step <= steps; step++) {
    if (step < steps && !(inked[step >> 5] >> (step & 31) & 1))
      continue;
    if (first >= 0 && (step == steps || (step - last - 1) * stride > longest_gap)) {
      if ((last - first + 1) * stride >= shortest)
        add_segment(segments, line, first, last);
      first = -1;
    }
    first = first < 0 ? step : first;
    last = step;
  }
  return segments;
}

static Found describe(const TallyOptions *options, const TallyAngle *cell, double cell_theta,
                      const TallyLine *line) {
  const double turn = atan2(cell->normal_x * line->normal_y - cell->normal_y * line->normal_x,
                            cell->normal_x * line->normal_x + cell->normal_y * line->normal_y);
  Found found = {rounded(cell_theta + turn * (180 / G_PI), 1e6), rounded(line->rho, 1e4),
                 line->peak.votes, NULL};
  double range[2];
  tally_parse_numbers(tally_options_text(options, &tally_param_angle_range), 2, range);
  /* A fit may cross the end of a range that holds every direction; it comes back in at the other.
   */
  if (range[1] - range[0] >= 180 && (found.theta < range[0] || found.theta >= range[1])) {
    found.theta = rounded(found.theta + (found.theta < range[0] ? 180 : -180), 1e6);
    found.rho = 0 - found.rho;
  }
  return found;
}

static int compare_found(const void *a, const void *b) {
  const Found *first = a, *second = b;
  const double order = first->votes != second->votes   ? (double)second->votes - first->votes
                       : first->theta != second->theta ? first->theta - second->theta
                                                       : first->rho - second->rho;
  return (order > 0) - (order < 0);
}

/* NaN leaves a cell empty. */
static void add_row(TallyRecord *record, double number, const Found *found, const double *segment) {
  static const char *const names[] = {"line", "theta", "rho", "votes", "x1", "y1", "x2", "y2"};
  double values[] = {number,
                     found ? found->theta : NAN,
                     found ? found->rho : NAN,
                     found ? (double)found->votes : NAN,
                     NAN,
                     NAN,
                     NAN,
                     NAN};
  TallyRecord *row = tally_record_add_row(record);
  if (segment)
    memcpy(values + 4, segment, 4 * sizeof *segment);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    tally_record_add(row, names[i], g_variant_new_double(values[i]), TALLY_IN_COLUMNS);
}

static GVariant *record_line(TallyRecord *record, int number, const Found *found) {
  GVariantBuilder line, segments;
  g_variant_builder_init(&segments, G_VARIANT_TYPE("aad"));
  for (size_t i = 0; i < found->segments->len; i++) {
    const double *ends = (const double *)found->segments->data + 4 * i;
    g_variant_builder_add_value(&segments, tally_variant_doubles(ends, 4));
    add_row(record, number, found, ends);
  }
  if (found->segments->len == 0)
    add_row(record, number, found, NULL);
  g_variant_builder_init(&line, G_VARIANT_TYPE_VARDICT);
  g_variant_builder_add(&line, "{sv}", "theta", g_variant_new_double(found->theta));
  g_variant_builder_add(&line, "{sv}", "rho", g_variant_new_double(found->rho));
  g_variant_builder_add(&line, "{sv}", "votes", g_variant_new_uint32(found->votes));
  g_variant_builder_add(&line, "{sv}", "segments", g_variant_builder_end(&segments));
  return g_variant_builder_end(&line);
}

void tally_record_lines(TallyRecord *record, const TallyOptions *options, const double *angles,
                        const TallyHough *hough, const TallyHoughResult *result) {
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Found));
  for (size_t i = 0; i < result->counts->lines; i++) {
    const TallyLine *line = &result->lines[i];
    Found found =
        describe(options, &hough->angles[line->peak.angle], angles[line->peak.angle], line);
    found.segments = find_segments(options, line, result->inked + i * result->inked_pitch,
                                   tally_walk_of(&hough->edges, line).steps);
    g_array_append_val(all, found);
  }
  g_array_sort(all, compare_found);
  GVariantBuilder lines;
  g_variant_builder_init(&lines, G_VARIANT_TYPE("aa{sv}"));
  for (guint i = 0; i < all->len; i++) {
    g_variant_builder_add_value(&lines,
                                record_line(record, (int)i + 1, &g_array_index(all, Found, i)));
    g_array_unref(g_array_index(all, Found, i).segments);
  }
  if (all->len == 0)
    add_row(record, NAN, NULL, NULL);
  tally_record_add(record, "lines", g_variant_builder_end(&lines), TALLY_IN_JSON);
}

static TallyStroke across_image(double theta, double rho, int width, int height) {
  const double normal[] = {cos(theta * (G_PI / 180)), sin(theta * (G_PI / 180))},
               along[] = {-normal[1], normal[0]};
  const double ends[] = {width - 0.5, height - 0.5};
  double from = -INFINITY, to = INFINITY;
  for (int axis = 0; axis < 2; axis++) {
    if (fabs(along[axis]) < 1e-9)
      continue;
    const double a = (-0.5 - rho * normal[axis]) / along[axis],
                 b = (ends[axis] - rho * normal[axis]) / along[axis];
    from = fmax(from, fmin(a, b));
    to = fmin(to, fmax(a, b));
  }
  return (TallyStroke){rounded(rho * normal[0] + from * along[0], 1e3),
                       rounded(rho * normal[1] + from * along[1], 1e3),
                       rounded(rho * normal[0] + to * along[0], 1e3),
                       rounded(rho * normal[1] + to * along[1], 1e3),
                       TRUE,
                       FALSE};
}

GArray *tally_record_strokes(const TallyRecord *record, int width, int height) {
  GArray *strokes = g_array_new(FALSE, FALSE, sizeof(TallyStroke));
  GVariant *lines = tally_record_get(record, "lines", TALLY_IN_JSON);
  for (size_t i = 0; i < g_variant_n_children(lines); i++) {
    g_autoptr(GVariant) line = g_variant_get_child_value(lines, i);
    g_autoptr(GVariant) segments = g_variant_lookup_value(line, "segments", NULL);
    double theta = 0, rho = 0;
    g_variant_lookup(line, "theta", "d", &theta);
    g_variant_lookup(line, "rho", "d", &rho);
    TallyStroke whole = across_image(theta, rho, width, height);
    whole.has_segments = g_variant_n_children(segments) > 0;
    g_array_append_val(strokes, whole);
    for (size_t k = 0, count; k < g_variant_n_children(segments); k++) {
      g_autoptr(GVariant) segment = g_variant_get_child_value(segments, k);
      const double *ends = g_variant_get_fixed_array(segment, &count, sizeof *ends);
      g_array_append_vals(strokes, &(TallyStroke){ends[0], ends[1], ends[2], ends[3], FALSE, FALSE},
                          1);
    }
  }
  return strokes;
}
