#include "driver/output.h"

#include "common/i18n.h"
#include "common/tiling.h"
#include "draw/heat-map.h"
#include "draw/sheet.h"
#include "driver/libraries.h"

static gboolean is_tiff(const TallyOutput *output) {
  return g_str_equal(output->file->extension, "tif") ||
         g_str_equal(output->file->extension, "tiff");
}

TallyOutput *tally_output_new(const char *name, const char *fallback_extension, int quality,
                              GError **error) {
  g_autoptr(TallyOutput) output = g_new0(TallyOutput, 1);
  output->quality = quality;
  output->file = tally_staged_file_new(name, fallback_extension, error);
  if (!output->file)
    return NULL;
  if (!vips_foreign_find_save(output->file->path)) {
    vips_error_clear();
    tally_set_error(
        error, TALLY_ERROR_OUTPUT,
        _("Cannot write “%s”: .%s is not a known format. Use .tif, .png, .jpg or .webp"), name,
        output->file->extension);
    return NULL;
  }
  return g_steal_pointer(&output);
}

void tally_output_free(TallyOutput *output) {
  if (!output)
    return;
  if (output->tiff)
    tally_gdal(NULL)->finish(output->tiff, NULL);
  tally_raster_free(output->raster);
  tally_staged_file_free(output->file);
  g_free(output);
}

gboolean tally_output_begin_page(TallyOutput *output, const TallyInput *input, TallySource *source,
                                 int page, size_t memory, GError **error) {
  output->input = input;
  output->source = source;
  output->page = page;
  output->memory = memory;
  return input->pages == 1 || is_tiff(output) ||
         tally_fail(error, TALLY_ERROR_OUTPUT, _("It has %d pages, so the output must be a TIFF"),
                    input->pages);
}

TallySink *tally_output_open(TallyOutput *output, const TallyOutputInfo *info, GError **error) {
  if (info->kind == TALLY_OUTPUT_FEATURES && is_tiff(output)) {
    const TallyGdal *gdal = tally_gdal(error);
    const TallyTiffPlace place = {output->file->path, output->page, output->input->pages,
                                  output->input->loader ? NULL : output->source};
    output->tiff = gdal ? gdal->create(&place, info, error) : NULL;
    return output->tiff;
  }
  const double samples =
      (double)tally_rect_area(tally_image_bounds(&info->image)) * info->image.bands;
  if (!tally_check_memory(samples * (double)(tally_type_size(info->image.type) + 1), output->memory,
                          error))
    return NULL;
  output->raster = tally_raster_new(info, error);
  return output->raster ? &output->raster->sink : NULL;
}

static gboolean save_image(const TallyOutput *output, VipsImage *image, const char *path,
                           GError **error) {
  const char *saver = vips_foreign_find_save(path);
  int status;
  if (strstr(saver, "Jpeg"))
    status = vips_call(saver, image, path, "Q", output->quality, "subsample_mode",
                       VIPS_FOREIGN_SUBSAMPLE_OFF, NULL);
  else if (strstr(saver, "Webp") || strstr(saver, "Heif") || strstr(saver, "Jxl"))
    status = vips_call(saver, image, path, "Q", output->quality, NULL);
  else
    status = vips_call(saver, image, path, NULL);
  return status == 0 || tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}

/* libvips gives all pages one size, so later ones are saved alone and appended. */
static gboolean save_page(const TallyOutput *output, VipsImage *image, GError **error) {
  if (output->page == 0)
    return save_image(output, image, output->file->path, error);
  const TallyGdal *gdal = tally_gdal(error);
  g_autoptr(TallyStagedFile) page = gdal ? tally_staged_file_new("tif:-", NULL, error) : NULL;
  return page && save_image(output, image, page->path, error) &&
         gdal->append(page->path, output->file->path, error);
}

static gboolean save_drawing(const TallyOutput *output, const TallyRaster *raster, GError **error) {
  g_auto(TallyPicture) picture = {0};
  if (raster->info.kind == TALLY_OUTPUT_MATRIX)
    picture = tally_heat_map_picture(raster);
  else if (!tally_draw_feature_sheet(raster, &picture, error))
    return FALSE;
  const TallyImageInfo *info = &picture.info;
  g_autoptr(VipsImage) image = vips_image_new_from_memory(
      picture.pixels, tally_rect_area(tally_image_bounds(info)) * info->bands, info->width,
      info->height, info->bands, VIPS_FORMAT_UCHAR);
  return image ? save_page(output, image, error) : tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}

gboolean tally_output_end_page(TallyOutput *output, GError **error) {
  g_autoptr(TallyRaster) raster = g_steal_pointer(&output->raster);
  const gboolean ok = output->tiff ? tally_gdal(NULL)->finish(g_steal_pointer(&output->tiff), error)
                                   : save_drawing(output, raster, error);
  if (!ok)
    g_prefix_error(error, _("Cannot write “%s”: "), output->file->name);
  return ok;
}
