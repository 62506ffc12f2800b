#include "driver/files/tiff-tags.h"

static const struct {
  uint32_t number;
  const char *name;
} texts[] = {
    {TIFFTAG_DOCUMENTNAME, "Exif.Image.DocumentName"},
    {TIFFTAG_IMAGEDESCRIPTION, "Exif.Image.ImageDescription"},
    {TIFFTAG_MAKE, "Exif.Image.Make"},
    {TIFFTAG_MODEL, "Exif.Image.Model"},
    {TIFFTAG_PAGENAME, "Exif.Image.PageName"},
    {TIFFTAG_SOFTWARE, "Exif.Image.Software"},
    {TIFFTAG_DATETIME, "Exif.Image.DateTime"},
    {TIFFTAG_ARTIST, "Exif.Image.Artist"},
    {TIFFTAG_HOSTCOMPUTER, "Exif.Image.HostComputer"},
    {TIFFTAG_COPYRIGHT, "Exif.Image.Copyright"},
};
static const char page_number[] = "Exif.Image.PageNumber", orientation[] = "Exif.Image.Orientation";

gboolean tally_tiff_read_tags(const char *path, const TallyTiffPage *page, GExiv2Metadata *tags) {
  g_autoptr(TIFF) tiff = tally_tiff_open_page(path, page);
  if (!tiff)
    return FALSE;
  const char *text;
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    if (TIFFGetField(tiff, texts[i].number, &text))
      gexiv2_metadata_try_set_tag_string(tags, texts[i].name, text, NULL);
  uint16_t number, count;
  if (TIFFGetField(tiff, TIFFTAG_PAGENUMBER, &number, &count)) {
    g_autofree char *both = g_strdup_printf("%d %d", number, count);
    gexiv2_metadata_try_set_tag_string(tags, page_number, both, NULL);
  }
  if (page->orientation > ORIENTATION_TOPLEFT)
    gexiv2_metadata_try_set_tag_string(tags, orientation,
                                       (char[]){(char)('0' + page->orientation), 0}, NULL);
  uint64_t first, second;
  return !TIFFGetField(tiff, TIFFTAG_EXIFIFD, &first) &&
         !TIFFGetField(tiff, TIFFTAG_GPSIFD, &first) &&
         !TIFFGetField(tiff, TIFFTAG_RICHTIFFIPTC, &first, &second);
}

static gboolean libtiff_writes(const char *tag) {
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    if (g_str_equal(tag, texts[i].name))
      return TRUE;
  return g_str_equal(tag, page_number) || g_str_equal(tag, orientation) ||
         (g_str_has_prefix(tag, "Exif.Image.") && strstr(tag, "Resolution"));
}

gboolean tally_needs_more_than_tiff_tags(GExiv2Metadata *tags) {
  g_auto(GStrv) names = gexiv2_metadata_get_exif_tags(tags);
  for (char **name = names; *name; name++)
    if (!libtiff_writes(*name))
      return TRUE;
  return gexiv2_metadata_has_iptc(tags);
}

static gboolean rewrite(TIFF *tiff, GError **error) {
  return TIFFRewriteDirectory(tiff) || tally_vips_fail(TALLY_ERROR_OUTPUT, error);
}

gboolean tally_tiff_write_tags(const char *path, GExiv2Metadata *tags, GError **error) {
  if (!gexiv2_metadata_has_exif(tags))
    return TRUE;
  g_autoptr(TIFF) tiff = TIFFOpen(path, "r+mc");
  if (!tiff)
    return tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autofree char *text = gexiv2_metadata_try_get_tag_string(tags, texts[i].name, NULL);
    if (text)
      TIFFSetField(tiff, texts[i].number, text);
  }
  g_autofree char *both = gexiv2_metadata_try_get_tag_string(tags, page_number, NULL);
  if (both) {
    char *rest;
    const int number = (int)g_ascii_strtoll(both, &rest, 10);
    TIFFSetField(tiff, TIFFTAG_PAGENUMBER, number, (int)g_ascii_strtoll(rest, NULL, 10));
  }
  const gint64 turn = gexiv2_metadata_try_get_tag_long(tags, orientation, NULL);
  if (turn > ORIENTATION_TOPLEFT && turn <= ORIENTATION_LEFTBOT)
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, (int)turn);
  return rewrite(tiff, error);
}

gboolean tally_tiff_name_extra_bands(const char *path, uint16_t alpha, GError **error) {
  g_autoptr(TIFF) tiff = TIFFOpen(path, "r+mc");
  if (!tiff)
    return tally_vips_fail(TALLY_ERROR_OUTPUT, error);
  uint16_t count = 0, *stored;
  if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &stored) || count == 0)
    return TRUE;
  g_autofree uint16_t *meanings = g_new0(uint16_t, count);
  meanings[0] = alpha;
  TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, count, meanings);
  return rewrite(tiff, error);
}
