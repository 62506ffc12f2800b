#include "plugins/dialog/sampled.h"

#include "common/base/text.h"
#include "plugins/gimp/plug-in.h"

void tally_sample_pixels(TallySource *source, TallyRect rect, int width, int height, void *pixels) {
  const size_t size = tally_pixel_size(&source->info);
  g_autofree char *row = g_malloc_n(rect.width, size);
  char *to = pixels;
  for (int y = 0; y < height; y++) {
    source->read(
        source,
        (TallyRect){rect.x, rect.y + (int)((y + 0.5) * rect.height / height), rect.width, 1}, row,
        NULL);
    for (int x = 0; x < width; x++, to += size)
      memcpy(to, row + (size_t)((x + 0.5) * rect.width / width) * size, size);
  }
}

TallySource *tally_sampled_source_new(TallySource *source, int factor) {
  TallyImageInfo info = source->info;
  info.width = tally_divide_up(info.width, factor);
  info.height = tally_divide_up(info.height, factor);
  void *pixels = g_malloc_n(tally_rect_area(tally_image_bounds(&info)), tally_pixel_size(&info));
  tally_sample_pixels(source, tally_image_bounds(&source->info), info.width, info.height, pixels);
  return tally_memory_source_new(&info, pixels, g_free);
}

void tally_shrink_option(TallyOptions *options, const TallyParam *param, int factor) {
  double pair[2];
  const double number = tally_options_real(options, param) / factor;
  g_autofree char *text = NULL;
  if (param->type != TALLY_PARAM_TEXT)
    text = g_strdup(
        tally_number_text(param->type == TALLY_PARAM_INTEGER ? ceil(number) : number).text);
  else if (tally_parse_numbers(tally_options_text(options, param), 2, pair))
    text = param->flags & TALLY_PARAM_PLACE
               ? g_strdup_printf("%d,%d", (int)pair[0] / factor, (int)pair[1] / factor)
               : g_strjoin(",", tally_number_text(pair[0] / factor).text,
                           tally_number_text(pair[1] / factor).text, NULL);
  if (text)
    tally_options_set(options, param, text, NULL);
}
