#include "plugins/magick/core.h"

#include "common/base/i18n.h"

#define MESSAGE_TAG "tally:"
#define KEPT_MESSAGES "tally:messages"

gboolean tally_magick_is_host(void) {
  size_t version, depth;
  GetMagickVersion(&version);
  GetMagickQuantumDepth(&depth);
  const gboolean has_hdri = strstr(GetMagickFeatures(), "HDRI") != NULL;
  /* Where symbols have versions, this module has brought a second, idle, MagickCore with it. */
  return IsMagickCoreInstantiated() && version >> 8 == MagickLibVersion >> 8 &&
         depth == MAGICKCORE_QUANTUM_DEPTH && has_hdri == MAGICKCORE_HDRI_ENABLE;
}

gboolean tally_magick_throw(ExceptionInfo *exception, ExceptionType severity, const Image *image,
                            const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const char *name = image ? image->filename : "";
  ThrowMagickException(exception, GetMagickModule(), severity, MESSAGE_TAG, "%s%s%s", name,
                       *name ? ": " : "", message);
  return FALSE;
}

gboolean tally_magick_check(TallyStatus status, const Image *image, ExceptionInfo *exception) {
  const ExceptionType severity = status == TALLY_BAD_OPTION  ? OptionError
                                 : status == TALLY_NO_MEMORY ? ResourceLimitError
                                                             : FilterError;
  return status == TALLY_OK ||
         tally_magick_throw(exception, severity, image, "%s", tally_error_message());
}

gboolean tally_magick_allocate(TallyArray *array, const Image *image, ExceptionInfo *exception) {
  array->data = g_try_malloc_n(array->rows * MAX(array->slices, 1), array->row_stride);
  return array->data ||
         tally_magick_throw(exception, ResourceLimitError, image,
                            _("There is not enough memory for %d×%d pixels of %d bands"),
                            (int)array->columns, (int)array->rows, (int)array->bands);
}

gboolean tally_magick_is_grey(const Image *image) {
  return image->colorspace == GRAYColorspace || image->colorspace == LinearGRAYColorspace;
}

gboolean tally_magick_is_linear(const Image *image) {
  return image->colorspace == RGBColorspace || image->colorspace == scRGBColorspace ||
         image->colorspace == LinearGRAYColorspace;
}

#if TALLY_MAGICK_7

gboolean tally_magick_has_alpha(const Image *image) {
  return image->alpha_trait != UndefinedPixelTrait;
}

double tally_magick_resolution_ratio(const Image *image) {
  return image->resolution.y > 0 ? image->resolution.x / image->resolution.y : 0;
}

gboolean tally_magick_drop_meta_channels(Image *image, ExceptionInfo *exception) {
  return image->number_meta_channels > 0 && SetPixelMetaChannels(image, 0, exception);
}

void tally_magick_drop_masks(Image *image, ExceptionInfo *exception) {
  SetImageMask(image, ReadPixelMask, NULL, exception);
  SetImageMask(image, WritePixelMask, NULL, exception);
  SetImageMask(image, CompositePixelMask, NULL, exception);
}

gboolean tally_magick_set_layout(Image *image, ColorspaceType colorspace, gboolean alpha,
                                 ExceptionInfo *exception) {
  if (!alpha)
    image->alpha_trait = UndefinedPixelTrait;
  return SetImageStorageClass(image, DirectClass, exception) &&
         (image->colorspace == colorspace || SetImageColorspace(image, colorspace, exception)) &&
         (alpha == tally_magick_has_alpha(image) ||
          SetImageAlphaChannel(image, OpaqueAlphaChannel, exception));
}

void tally_magick_set_property(Image *image, const char *name, const char *value,
                               ExceptionInfo *exception) {
  SetImageProperty(image, name, value, exception);
}

const char *tally_magick_property(const Image *image, const char *name, ExceptionInfo *exception) {
  return GetImageProperty(image, name, exception);
}

gboolean tally_magick_read_row(const Image *image, ssize_t y, TallyQuanta *row,
                               ExceptionInfo *exception) {
  const Quantum *pixel = GetVirtualPixels(image, 0, y, image->columns, 1, exception);
  for (size_t x = 0; pixel && x < image->columns; x++, pixel += GetPixelChannels(image))
    row[x] = (TallyQuanta){GetPixelRed(image, pixel), GetPixelGreen(image, pixel),
                           GetPixelBlue(image, pixel), GetPixelAlpha(image, pixel)};
  return pixel != NULL;
}

gboolean tally_magick_write_row(Image *image, ssize_t y, const TallyQuanta *row,
                                ExceptionInfo *exception) {
  Quantum *pixel = GetAuthenticPixels(image, 0, y, image->columns, 1, exception);
  for (size_t x = 0; pixel && x < image->columns; x++, pixel += GetPixelChannels(image)) {
    SetPixelRed(image, row[x].red, pixel);
    SetPixelGreen(image, row[x].green, pixel);
    SetPixelBlue(image, row[x].blue, pixel);
    SetPixelAlpha(image, row[x].alpha, pixel);
  }
  return pixel && SyncAuthenticPixels(image, exception);
}

void tally_magick_keep_messages(Image *images G_GNUC_UNUSED,
                                ExceptionInfo *exception G_GNUC_UNUSED) {}
void tally_magick_recall_messages(const Image *images G_GNUC_UNUSED,
                                  ExceptionInfo *exception G_GNUC_UNUSED) {}

#else

gboolean tally_magick_has_alpha(const Image *image) {
  return image->matte != MagickFalse;
}

double tally_magick_resolution_ratio(const Image *image) {
  return image->y_resolution > 0 ? image->x_resolution / image->y_resolution : 0;
}

gboolean tally_magick_drop_meta_channels(Image *image G_GNUC_UNUSED,
                                         ExceptionInfo *exception G_GNUC_UNUSED) {
  return FALSE;
}

void tally_magick_drop_masks(Image *image, ExceptionInfo *exception G_GNUC_UNUSED) {
  SetImageClipMask(image, NULL);
  SetImageMask(image, NULL);
}

gboolean tally_magick_set_layout(Image *image, ColorspaceType colorspace, gboolean alpha,
                                 ExceptionInfo *exception) {
  if (!alpha)
    image->matte = MagickFalse;
  if (SetImageStorageClass(image, DirectClass) &&
      (image->colorspace == colorspace || SetImageColorspace(image, colorspace)) &&
      (alpha == tally_magick_has_alpha(image) || SetImageAlphaChannel(image, OpaqueAlphaChannel)))
    return TRUE;
  InheritException(exception, &image->exception);
  return FALSE;
}

void tally_magick_set_property(Image *image, const char *name, const char *value,
                               ExceptionInfo *exception G_GNUC_UNUSED) {
  SetImageProperty(image, name, value);
}

const char *tally_magick_property(const Image *image, const char *name,
                                  ExceptionInfo *exception G_GNUC_UNUSED) {
  return GetImageProperty(image, name);
}

gboolean tally_magick_read_row(const Image *image, ssize_t y, TallyQuanta *row,
                               ExceptionInfo *exception) {
  const PixelPacket *pixel = GetVirtualPixels(image, 0, y, image->columns, 1, exception);
  for (size_t x = 0; pixel && x < image->columns; x++, pixel++)
    row[x] = (TallyQuanta){pixel->red, pixel->green, pixel->blue,
                           image->matte ? QuantumRange - pixel->opacity : QuantumRange};
  return pixel != NULL;
}

gboolean tally_magick_write_row(Image *image, ssize_t y, const TallyQuanta *row,
                                ExceptionInfo *exception) {
  PixelPacket *pixel = GetAuthenticPixels(image, 0, y, image->columns, 1, exception);
  for (size_t x = 0; pixel && x < image->columns; x++, pixel++)
    *pixel = (PixelPacket){.red = row[x].red,
                           .green = row[x].green,
                           .blue = row[x].blue,
                           .opacity = QuantumRange - row[x].alpha};
  return pixel && SyncAuthenticPixels(image, exception);
}

void tally_magick_keep_messages(Image *images, ExceptionInfo *exception) {
  g_autoptr(GString) kept = g_string_new(NULL);
  LinkedListInfo *thrown = exception->exceptions;
  ResetLinkedListIterator(thrown);
  for (const ExceptionInfo *each; (each = GetNextValueInLinkedList(thrown));) {
    if (!g_str_has_prefix(each->reason, MESSAGE_TAG " "))
      continue;
    /* ImageMagick has added where in the source it was thrown. */
    const char *text = each->reason + strlen(MESSAGE_TAG " "), *place = g_strrstr(text, " @ ");
    g_string_append_len(kept, text, place ? place - text : -1);
    g_string_append_c(kept, '\n');
  }
  for (Image *image = images; image; image = image->next)
    DeleteImageArtifact(image, KEPT_MESSAGES);
  if (kept->len > 0)
    SetImageArtifact(images, KEPT_MESSAGES, kept->str);
}

void tally_magick_recall_messages(const Image *images, ExceptionInfo *exception) {
  for (const Image *image = images; image; image = image->next) {
    const char *kept = GetImageArtifact(image, KEPT_MESSAGES);
    g_auto(GStrv) messages = g_strsplit(kept ? kept : "", "\n", -1);
    for (char **message = messages; *message; message++)
      if (**message)
        tally_magick_throw(exception, FilterWarning, NULL, "%s", *message);
  }
}

#endif
