#include "common/stamps/apertures.h"

#include "common/base/parallel.h"

enum { SUBROWS = 16, COVERAGE_STEPS = 256, WIDE_REACH = 8, WIDE_COVERAGE_STEPS = 16 };

/* Each blade is an arc through two corners, so the aperture is where some discs overlap. */
typedef struct {
  int reach, count;
  double radius, x[32], y[32];
} Discs;

static Discs discs_of(TallyAperture aperture) {
  const double circumradius = sqrt(aperture.radius * aperture.radius + 0.25);
  Discs discs = {(int)ceil(circumradius - 0.5), 1, circumradius, {0}, {0}};
  if (aperture.blades < 3)
    return discs;
  discs.count = aperture.blades;
  discs.radius /= fmax(aperture.curvature, 1e-4);
  const double half = G_PI / aperture.blades, chord = circumradius * sin(half);
  const double behind =
      circumradius * cos(half) - sqrt(discs.radius * discs.radius - chord * chord);
  for (int i = 0; i < discs.count; i++) {
    const double angle = aperture.degrees * (G_PI / 180) + (2 * i + 1) * half;
    discs.x[i] = behind * cos(angle);
    discs.y[i] = -behind * sin(angle);
  }
  return discs;
}

/* The rim is a small part of a wide disc, and coarser steps there take fewer taps. */
static int coverage_steps(int reach) {
  return reach < WIDE_REACH ? COVERAGE_STEPS : WIDE_COVERAGE_STEPS;
}

/* A row's differences in coverage, from its leftmost pixel. All are 0 but within two runs. */
typedef struct {
  double *changes;
  int first[2], last[2];
} Row;

static void add_subrow(const Discs *discs, double y, Row *row) {
  double ends[] = {-discs->reach - 0.5, discs->reach + 0.5};
  for (int i = 0; i < discs->count; i++) {
    const double half = sqrt(
        tally_larger(discs->radius * discs->radius - (y - discs->y[i]) * (y - discs->y[i]), 0));
    ends[0] = MAX(ends[0], discs->x[i] - half);
    ends[1] = MIN(ends[1], discs->x[i] + half);
  }
  for (int end = 0; end < 2 && ends[0] < ends[1]; end++) {
    const double place = ends[end] + discs->reach + 0.5, sign = (end ? -1.0 : 1.0) / SUBROWS;
    const int pixel = (int)place;
    row->changes[pixel] += sign * (1 - (place - pixel));
    row->changes[pixel + 1] += sign * (place - pixel);
    row->first[end] = MIN(row->first[end], pixel);
    row->last[end] = MAX(row->last[end], pixel + 1);
  }
}

/* `zeros` has room for 2·reach + 3 changes. */
static Row trace_row(const Discs *discs, int dy, double *zeros) {
  Row row = {zeros, {G_MAXINT, G_MAXINT}, {-1, -1}};
  for (int subrow = 0; subrow < SUBROWS; subrow++)
    add_subrow(discs, dy - 0.5 + (subrow + 0.5) / SUBROWS, &row);
  return row;
}

TallyKernel tally_aperture_kernel(TallyAperture aperture) {
  const Discs discs = discs_of(aperture);
  const int reach = discs.reach, steps = coverage_steps(reach);
  const TallyKernel kernel = tally_kernel_new(reach);
  g_autofree double *changes = g_new(double, 2 * reach + 3);
  for (int dy = -reach; dy <= reach; dy++) {
    trace_row(&discs, dy, memset(changes, 0, sizeof *changes * (2 * reach + 3)));
    double share = 0;
    for (int dx = -reach; dx <= reach; dx++)
      *tally_kernel_at(&kernel, dx, dy) =
          (float)(tally_nearest_integer((share += changes[dx + reach]) * steps) / steps);
  }
  return kernel;
}

typedef struct {
  TallyAperture aperture;
  int reach, count;
  gint64 total;
  TallyTap *taps;
} Outline;

/* Leaves the changes zero. */
static void list_taps(Outline *outline, const Row *row, int dy) {
  const int steps = coverage_steps(outline->reach);
  double share = 0;
  for (int at = row->first[0], before = 0; at <= row->last[1];
       at = at == row->last[0] ? MAX(at + 1, row->first[1]) : at + 1) {
    share += row->changes[at];
    row->changes[at] = 0;
    const int weight = (int)tally_nearest_integer(share * steps), dx = at - outline->reach;
    if (weight != before)
      outline->taps[outline->count++] = (TallyTap){(int16_t)dx, (int16_t)dy, weight - before};

    before = weight;
  }
}

static void trace_outline(void *outlines, int index, TallyWorker *worker) {
  Outline *outline = (Outline *)outlines + index;
  const Discs discs = discs_of(outline->aperture);
  const size_t side = 2 * (size_t)discs.reach + 3;
  /* Each side of a convex shape crosses a column at most twice, and adds two more taps to a row. */
  double *zeros = tally_worker_scratch(worker, side * (sizeof(double) + 10 * sizeof(TallyTap)));
  memset(zeros, 0, side * sizeof *zeros);
  outline->reach = discs.reach;
  outline->taps = (TallyTap *)(zeros + side);
  const gboolean round = discs.count == 1;
  for (int dy = -discs.reach; dy <= (round ? 0 : discs.reach); dy++) {
    const Row row = trace_row(&discs, dy, zeros);
    list_taps(outline, &row, dy);
  }
  /* The lower half mirrors the upper. A row's taps may come in any order. */
  for (int i = outline->count - 1; round && i >= 0; i--)
    if (outline->taps[i].dy < 0) {
      outline->taps[outline->count] = outline->taps[i];
      outline->taps[outline->count++].dy = (int16_t)-outline->taps[i].dy;
    }
  for (int i = 0; i < outline->count; i++)
    outline->total -= (gint64)outline->taps[i].weight * outline->taps[i].dx;
  /* A pixel in focus passes its light on unrounded. */
  for (int i = 0; discs.reach == 0 && i < outline->count; i++)
    outline->taps[i].weight /= (int)outline->total;
  outline->total = discs.reach == 0 ? 1 : outline->total;
  outline->taps = g_memdup2(outline->taps, sizeof(TallyTap) * outline->count);
}

void tally_add_apertures(TallyScatterPlan *plan, const TallyAperture *apertures, int count,
                         int threads) {
  g_autofree Outline *outlines = g_new0(Outline, count);
  for (int i = 0; i < count; i++)
    outlines[i].aperture = apertures[i];
  g_auto(TallyTeam) team;
  tally_team_init(&team, threads, NULL);
  tally_parallel_for(&team, count, trace_outline, outlines);
  for (const Outline *outline = outlines; outline < outlines + count; outline++) {
    tally_add_taps(plan, outline->reach, outline->taps, outline->count,
                   (float)(1 / (double)outline->total));
    g_free(outline->taps);
  }
}
