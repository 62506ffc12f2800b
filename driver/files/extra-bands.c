#include "driver/files/extra-bands.h"

#include "common/resample/resample.h"
#include "driver/files/bands.h"
#include "driver/files/picture-source.h"

/* With alpha after them if that stands for nodata, which must not be mixed in. */
static TallySource *open_bands(const TallyDecoded *decoded, TallySampleType type) {
  g_autoptr(VipsImage) bands = g_object_ref(decoded->extra_bands);
  g_autoptr(VipsImage) alpha = NULL;
  if (decoded->has_nodata &&
      (vips_extract_band(decoded->image, &alpha, decoded->image->Bands - 1, NULL) != 0 ||
       !tally_join_bands(&bands, alpha)))
    return NULL;
  TallySource *source = tally_bands_source_new(bands, type);
  if (alpha)
    source->info.alpha = source->info.bands - 1;
  return source;
}

static VipsImage *bands_in(const TallySpill *spill, VipsImage *original) {
  g_autoptr(VipsImage) bytes = tally_spill_bytes(spill);
  g_autoptr(VipsImage) all = NULL;
  VipsImage *bands = NULL;
  return bytes &&
                 !vips_copy(bytes, &all, "bands", spill->mapped.info.image.bands, "format",
                            original->BandFmt, NULL) &&
                 !vips_extract_band(all, &bands, 0, "n", original->Bands, NULL)
             ? bands
             : NULL;
}

VipsImage *tally_move_extra_bands(const TallyJob *job, const double matrix[9],
                                  const TallyImageInfo *picture, const TallyStagedFile *output,
                                  TallySpill **spill, GError **error) {
  const TallyDecoded *decoded = tally_picture_decoded(job->source);
  g_autoptr(TallySource) source = open_bands(decoded, picture->type);
  if (!source) {
    tally_vips_fail(TALLY_ERROR_OUTPUT, error);
    return NULL;
  }
  TallyOutputInfo moved = {.kind = TALLY_OUTPUT_PICTURE, .image = source->info};
  moved.image.width = picture->width;
  moved.image.height = picture->height;
  g_autoptr(TallyJob) moving = tally_job_new(job->engine, job->options, source);
  *spill = tally_spill_new(output, &moved, error);
  if (!*spill ||
      !tally_resample(moving, source, matrix, (double[4]){0}, &moved.image, &(*spill)->sink, error))
    return NULL;
  VipsImage *bands = bands_in(*spill, decoded->extra_bands);
  if (!bands)
    tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  return bands;
}
