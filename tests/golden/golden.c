#include "tests/golden/golden.h"

#include "tests/golden/inputs.h"

const TestGolden test_goldens[] = {
#include "tests/golden/digests.inc"
    {0}};

TallySource *test_golden_open_map(void *unused G_GNUC_UNUSED, const TallyParam *param G_GNUC_UNUSED,
                                  const char *name, GError **error G_GNUC_UNUSED) {
  return test_golden_input_new(name);
}

/* Its shape, and then its samples with their low bytes first. */
static void add_raster(GChecksum *sum, const TallyRaster *raster) {
  const TallyImageInfo *image = &raster->info.image;
  const size_t sample_size = tally_type_size(image->type);
  g_autofree char *shape =
      g_strdup_printf("%d %d %d %zu;", image->width, image->height, image->bands, sample_size);
  g_checksum_update(sum, (const guchar *)shape, -1);
  const size_t swap = G_BYTE_ORDER == G_BIG_ENDIAN ? sample_size - 1 : 0;
  for (size_t i = 0, size = tally_raster_size(raster); i < size; i++)
    g_checksum_update(sum, (const guchar *)raster->samples + (i ^ swap), 1);
}

TestDigests test_digests_of(const TestOutcome *outcome) {
  g_autoptr(GChecksum) pixels = g_checksum_new(G_CHECKSUM_SHA256);
  for (guint i = 0; i < outcome->opened; i++)
    add_raster(pixels, outcome->rasters->pdata[i]);
  g_autofree char *report = g_compute_checksum_for_string(G_CHECKSUM_SHA256, outcome->report, -1);
  TestDigests digests;
  g_strlcpy(digests.pixels, g_checksum_get_string(pixels), sizeof digests.pixels);
  g_strlcpy(digests.report, report, sizeof digests.report);
  return digests;
}

char *test_golden_compare(const TestGolden *golden, const TestOutcome *outcome) {
  if (outcome->error)
    return g_strdup(outcome->error->message);
  const TestDigests actual = test_digests_of(outcome);
  if (!g_str_equal(actual.pixels, golden->digests.pixels))
    return g_strdup_printf("the pixels' digest is %s, not %s", actual.pixels,
                           golden->digests.pixels);
  if (!g_str_equal(actual.report, golden->digests.report))
    return g_strdup_printf("the report's digest is %s, not %s, for %.600s", actual.report,
                           golden->digests.report, outcome->report);
  return NULL;
}
