#include "common/splat/gather.h"

static int first_tap(const TallyStamping *plan, int plane) {
  return plan->row_starts[plan->stamps[plane].rows];
}

static int end_tap(const TallyStamping *plan, int plane) {
  const TallyStamp *stamp = &plan->stamps[plane];
  return plan->row_starts[stamp->rows + 2 * stamp->reach + 1];
}

/* They are summed back from the stamps' differences. */
int32_t *tally_gather_weights_new(const TallyStamping *plan, GError **error) {
  int32_t(*weights)[TALLY_GATHER_SIDE][TALLY_GATHER_SIDE] =
      tally_allocate_zeros(plan->channels, sizeof *weights, error);
  for (int channel = 0; weights && channel < plan->channels; channel++) {
    const int plane = channel % plan->planes;
    for (int i = first_tap(plan, plane); i < end_tap(plan, plane); i++) {
      const TallyTap tap = plan->taps[i];
      for (int dx = tap.dx; dx <= TALLY_GATHER_REACH; dx++)
        weights[channel][tap.dy + TALLY_GATHER_REACH][dx + TALLY_GATHER_REACH] += tap.weight;
    }
  }
  return (int32_t *)weights;
}
