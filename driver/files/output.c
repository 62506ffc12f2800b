#include "driver/files/output.h"

#include "common/i18n.h"
#include "common/lines/found.h"
#include "common/shared-params.h"
#include "common/tiling.h"
#include "draw/heat-map.h"
#include "draw/sheet.h"
#include "driver/files/line-files.h"
#include "driver/files/picture-source.h"
#include "driver/files/rotation.h"

enum { LARGEST_PICTURE_IN_MEMORY = 256 << 20 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyOutput, tally_output_free)

static gboolean is_vector(const TallyOutput *output) {
  return g_str_equal(output->file->extension, "svg") || g_str_equal(output->file->extension, "mvg");
}

TallyOutput *tally_output_new(const char *name, const char *fallback_extension, gboolean vectors,
                              int quality, GError **error) {
  g_autoptr(TallyOutput) output = g_new0(TallyOutput, 1);
  output->quality = quality;
  output->warnings = g_ptr_array_new_with_free_func(g_free);
  output->file = tally_staged_file_new(name, fallback_extension, error);
  if (!output->file)
    return NULL;
  if (is_vector(output) ? !vectors : !vips_foreign_find_save(output->file->path)) {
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
  tally_spill_free(output->spill);
  tally_staged_file_free(output->file);
  g_ptr_array_unref(output->warnings);
  g_free(output);
}

gboolean tally_output_begin_page(TallyOutput *output, const TallyInput *input, const TallyJob *job,
                                 int page, GError **error) {
  output->input = input;
  output->job = job;
  output->page = page;
  return input->pages == 1 || tally_is_tiff(output->file) ||
         tally_fail(error, TALLY_ERROR_OUTPUT, _("It has %d pages, so the output must be a TIFF"),
                    input->pages);
}

static TallyTiffPlace tiff_place_of(const TallyOutput *output) {
  const TallyTiffPage *page = tally_input_tiff_page(output->input, output->page);
  return (TallyTiffPlace){
      .path = output->file->path,
      .page = output->page,
      .pages = output->input->pages,
      .input = tally_picture_was_turned(output->job->source) ? NULL : output->input->path,
      .input_directory = page ? page->directory : 0,
      .is_part = !tally_options_is_default(output->job->options, &tally_param_region),
  };
}

static gboolean name_failure(const TallyOutput *output, gboolean ok, GError **error) {
  if (ok)
    return TRUE;
  tally_staged_file_hide_path(output->file, error);
  g_prefix_error(error, _("Cannot write “%s”: "), output->file->name);
  return FALSE;
}

static gboolean write_to_tiff(TallySink *sink, const TallyBlock *block, GError **error) {
  const TallyOutput *output = (TallyOutput *)sink;
  return name_failure(output, output->tiff->write(output->tiff, block, error), error);
}

TallySink *tally_output_open(TallyOutput *output, const TallyOutputInfo *info, GError **error) {
  if ((info->kind == TALLY_OUTPUT_FEATURES || info->kind == TALLY_OUTPUT_ACCUMULATOR) &&
      tally_is_tiff(output->file)) {
    const TallyGdal *gdal = tally_gdal(error);
    TallyTiffPlace place = tiff_place_of(output);
    if (info->kind != TALLY_OUTPUT_FEATURES)
      place.input = NULL;
    output->tiff = gdal ? gdal->create(&place, info, error) : NULL;
    output->sink.write = write_to_tiff;
    return name_failure(output, output->tiff != NULL, error) ? &output->sink : NULL;
  }
  if (info->kind == TALLY_OUTPUT_PICTURE &&
      tally_rect_area(tally_image_bounds(&info->image)) * tally_pixel_size(&info->image) >
          MIN(LARGEST_PICTURE_IN_MEMORY, tally_job_memory(output->job) / 2)) {
    output->spill = tally_spill_new(output->file, info, error);
    return name_failure(output, output->spill != NULL, error) ? &output->spill->sink : NULL;
  }
  const double samples =
      (double)tally_rect_area(tally_image_bounds(&info->image)) * info->image.bands;
  if (!tally_check_memory(samples * (double)(tally_type_size(info->image.type) + 1),
                          tally_job_memory(output->job), error))
    return NULL;
  output->raster = tally_raster_new(info, error);
  return output->raster ? &output->raster->sink : NULL;
}

static TallyPicturePlace place_of(const TallyOutput *output, const TallyInput *like) {
  return (TallyPicturePlace){output->file, output->page, output->quality, like};
}

static gboolean save_drawing(const TallyOutput *output, const TallyRaster *raster, GError **error) {
  g_auto(TallyPicture) picture = {raster->info.image, NULL};
  if (raster->info.kind == TALLY_OUTPUT_MATRIX || raster->info.kind == TALLY_OUTPUT_ACCUMULATOR)
    picture = tally_heat_map_picture(raster);
  else if (raster->info.kind == TALLY_OUTPUT_FEATURES &&
           !tally_draw_feature_sheet(raster, &picture, error))
    return FALSE;
  const TallyImageInfo *info = &picture.info;
  const TallyPicturePlace place = place_of(output, NULL);
  g_autoptr(VipsImage) image =
      vips_image_new_from_memory(picture.pixels ? picture.pixels : raster->samples,
                                 tally_rect_area(tally_image_bounds(info)) * info->bands,
                                 info->width, info->height, info->bands, VIPS_FORMAT_UCHAR);
  return image ? tally_save_picture(&place, image, error)
               : tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}

/* GDAL is loaded only if there is something to record. */
static gboolean locate_painted(const TallyOutput *output, GError **error) {
  const TallyTiffPlace place = tiff_place_of(output);
  const TallyTiffPage *page = tally_input_tiff_page(output->input, output->page);
  if (!tally_is_tiff(output->file) || place.pages > 1 ||
      !(place.is_part || (page && page->measured)))
    return TRUE;
  const TallyGdal *gdal = tally_gdal(error);
  const TallyRect region = output->job->region;
  return gdal &&
         gdal->locate(&place,
                      &(TallyOutputInfo){.origin_x = region.x, .origin_y = region.y, .step = 1},
                      error);
}

static gboolean save_painted(const TallyOutput *output, const TallyRaster *raster,
                             const TallySpill *spill, GError **error) {
  const TallyPicturePlace place = place_of(output, output->input);
  const TallyImageInfo *info = spill ? &spill->mapped.info.image : &raster->info.image;
  g_autoptr(VipsImage) bytes =
      spill ? tally_spill_bytes(spill)
            : vips_image_new_from_memory(raster->samples, tally_raster_size(raster), info->width,
                                         info->height, (int)tally_pixel_size(info),
                                         VIPS_FORMAT_UCHAR);
  g_autoptr(VipsImage) image = bytes ? tally_picture_like(output->job->source, info, bytes) : NULL;
  return image ? tally_save_picture(&place, image, error) && locate_painted(output, error)
               : tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}

static gboolean save_lines(const TallyOutput *output, GError **error) {
  TallySource *source = output->job->source;
  const TallyPicturePlace place = place_of(output, output->input);
  g_autoptr(GArray) strokes =
      tally_record_strokes(output->job->records->pdata[0], source->info.width, source->info.height);
  if (is_vector(output)) {
    g_autofree char *text =
        (g_str_equal(output->file->extension, "svg") ? tally_lines_svg
                                                     : tally_lines_mvg)(&source->info, strokes);
    return g_file_set_contents_full(output->file->path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666,
                                    error);
  }
  g_autoptr(VipsImage) image = tally_lines_over(source, strokes, error);
  return image && tally_save_picture(&place, image, error);
}

static gboolean save_turned(TallyOutput *output, GError **error) {
  const TallyTurn turn = tally_turn_of(output->job);
  const TallyPicturePlace place = place_of(output, output->input);
  output->unchanged_pages += turn.degrees == 0;
  if (output->unchanged_pages == output->input->pages &&
      tally_same_format(output->file, output->input))
    return tally_staged_file_fill(output->file, output->input->path, error);
  g_autoptr(VipsImage) image = turn.degrees == 0
                                   ? tally_picture_with(output->job->source, FALSE, FALSE)
                                   : tally_rotate(output->job->source, &turn, error);
  return image &&
         (turn.degrees == 0 ? tally_save_unchanged : tally_save_picture)(&place, image, error);
}

static gboolean save_page(TallyOutput *output, GError **error) {
  g_autoptr(TallyRaster) raster = g_steal_pointer(&output->raster);
  g_autoptr(TallySpill) spill = g_steal_pointer(&output->spill);
  if (output->tiff)
    return tally_gdal(NULL)->finish(g_steal_pointer(&output->tiff), error);
  if (spill || (raster && raster->info.kind == TALLY_OUTPUT_PICTURE))
    return save_painted(output, raster, spill, error);
  if (raster)
    return save_drawing(output, raster, error);
  return tally_options_filter(output->job->options) == &tally_lines_filter
             ? save_lines(output, error)
             : save_turned(output, error);
}

gboolean tally_output_end_page(TallyOutput *output, GError **error) {
  return name_failure(output, save_page(output, error), error);
}
