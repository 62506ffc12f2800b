/* A plug-in that computes nothing. It reads a layer and adds others, which no filter can avoid. */
#include "plugins/gimp/plug-in.h"

static const TallyParam layers = {.name = "layers",
                                  .type = TALLY_PARAM_INTEGER,
                                  .initial = "1",
                                  .maximum = 99,
                                  .label = "Layers",
                                  .help = "How many to add."};
static const TallyParam bands = {.name = "bands",
                                 .type = TALLY_PARAM_INTEGER,
                                 .initial = "4",
                                 .minimum = 1,
                                 .maximum = 4,
                                 .label = "Bands",
                                 .help = "Of each."};

static gboolean plan(TallyJob *job G_GNUC_UNUSED, void *own G_GNUC_UNUSED,
                     GError **error G_GNUC_UNUSED) {
  return TRUE;
}

static gboolean run(TallyJob *job, const void *own G_GNUC_UNUSED, GError **error) {
  tally_job_add_record(job);
  return tally_source_touch(job->source, error);
}

static gboolean read_grey(TallySource *source, TallyRect rect, void *pixels,
                          GError **error G_GNUC_UNUSED) {
  memset(pixels, 0x80, tally_rect_area(rect) * tally_pixel_size(&source->info));
  return TRUE;
}

static void place(const TallyResults *results, gboolean deep G_GNUC_UNUSED,
                  TallyPlacement *placement) {
  const TallyJob *job = results->job;
  const TallySource grey = {tally_picture_info(job->region.width, job->region.height,
                                               tally_options_int(job->options, &bands), TALLY_U8),
                            read_grey, tally_source_free_plain, NULL, NULL};
  placement->grouped = tally_options_int(job->options, &layers) > 1;
  for (int i = 0; i < tally_options_int(job->options, &layers); i++)
    tally_placement_add(placement, g_strdup("Grey"), g_memdup2(&grey, sizeof grey));
}

int main(int argc, char **argv) {
  static const TallyParam *const params[] = {&layers, &bands, NULL};
  static const TallyFilter filter = {.name = "move-layers",
                                     .label = "Move Layers",
                                     .help = "For benchmarks",
                                     .params = params,
                                     .plan = plan,
                                     .run = run};
  static const TallyPlugIn plug_in = {
      .filter = &filter, .menu_label = "Move Layers", .place = place};
  return tally_plug_in_main(&plug_in, argc, argv);
}
