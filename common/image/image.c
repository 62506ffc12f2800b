#include "common/image/image.h"

TallyImageInfo tally_picture_info(int width, int height, int bands, TallySampleType type) {
  const gboolean colour = bands >= 3;
  return (TallyImageInfo){
      .width = width,
      .height = height,
      .bands = bands,
      .type = type,
      .red = 0,
      .green = colour ? 1 : 0,
      .blue = colour ? 2 : 0,
      .alpha = bands == 2 || bands == 4 ? bands - 1 : TALLY_NO_BAND,
      .linear = tally_type_is_float(type),
  };
}

TallyImageInfo tally_raster_info(int width, int height, int bands, TallySampleType type) {
  TallyImageInfo info = tally_picture_info(width, height, bands, type);
  info.red = info.green = info.blue = info.alpha = TALLY_NO_BAND;
  return info;
}

double tally_nominal_white(TallySampleType type) {
  return tally_type_is_float(type)
             ? 1
             : ldexp(1, 8 * (int)tally_type_size(type)) - 1 + (double)tally_type_lowest(type);
}

double tally_band_nodata(const TallyImageInfo *info, int band) {
  return info->band_nodata ? info->band_nodata[band] : info->has_nodata ? info->nodata : NAN;
}

size_t tally_pixel_size(const TallyImageInfo *info) {
  return tally_type_size(info->type) * (size_t)info->bands;
}

TallyRect tally_image_bounds(const TallyImageInfo *info) {
  return (TallyRect){0, 0, info->width, info->height};
}

TallyGapRule tally_gap_rule(const TallyImageInfo *info) {
  return (TallyGapRule){info->type, info->bands, info->alpha,
                        tally_nodata_around(info->has_nodata ? info->nodata : NAN, info->type)};
}

void tally_source_free_plain(TallySource *source) {
  g_free(source);
}

gboolean tally_source_touch(TallySource *source, GError **error) {
  if (source->pixels || source->gpu_reader)
    return TRUE;
  g_autofree void *pixel = g_malloc(tally_pixel_size(&source->info));
  return source->read(source, (TallyRect){0, 0, 1, 1}, pixel, error);
}

void tally_source_free(TallySource *source) {
  if (source)
    source->free(source);
}

TallyBlock tally_planar_block(TallyRect rect, int first_band, int bands, const void *samples) {
  return (TallyBlock){
      rect, first_band, bands, samples, 1, (size_t)rect.width, tally_rect_area(rect)};
}

const char *tally_output_kind_name(TallyOutputKind kind) {
  static const char *const names[] = {
      [TALLY_OUTPUT_FEATURES] = "maps",       [TALLY_OUTPUT_MATRIX] = "matrices",
      [TALLY_OUTPUT_ACCUMULATOR] = "votes",   [TALLY_OUTPUT_MASK] = "mask",
      [TALLY_OUTPUT_PICTURE] = "picture",     [TALLY_OUTPUT_SHAPES] = "shapes",
      [TALLY_OUTPUT_TRANSFORM] = "transform", [TALLY_OUTPUT_GREY_MAP] = "grey-map"};
  return names[kind];
}

void tally_output_info_copy(TallyOutputInfo *to, const TallyOutputInfo *from) {
  *to = *from;
  to->band_names = g_strdupv(from->band_names);
  to->notes = g_strdupv(from->notes);
}

void tally_output_info_clear(TallyOutputInfo *info) {
  g_clear_pointer(&info->band_names, g_strfreev);
  g_clear_pointer(&info->notes, g_strfreev);
}

TallyCopy tally_block_copy(const TallyBlock *block, const TallyLayout *result) {
  const ptrdiff_t sample = result->sample_size;
  const TallyLayout from = {(char *)block->samples, (ptrdiff_t)block->row_stride * sample,
                            (ptrdiff_t)block->pixel_stride * sample,
                            (ptrdiff_t)block->band_stride * sample, result->sample_size};
  return (TallyCopy){tally_layout_from(*result, block->rect.x, block->rect.y, block->first_band),
                     from, block->rect.width, block->rect.height, block->bands};
}
