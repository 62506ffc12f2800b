#include "driver/files/tag-rules.h"

#include "driver/files/libraries.h"
#include "driver/files/mark.h"

/* Most tags of a TIFF's main directory describe its storage, so the others are listed. */
static const char lasting_main_tags[] =
    "^Exif\\.Image\\.(ImageDescription|Make|Model|Software|DateTime|DateTimeOriginal|Artist|"
    "Copyright|HostComputer|DocumentName|PageName|PageNumber|Orientation|Rating|RatingPercent|"
    "XP[A-Za-z]+|ImageID|CameraSerialNumber|LensInfo|ExposureTime|FNumber|ISOSpeedRatings|"
    "FocalLength|TimeZoneOffset|YCbCrPositioning)$";

static const char stale_tags[] =
    "^Exif\\.(Image[0-9]*|Thumbnail|SubImage[0-9]|SubThumb1|MpfInfo|[A-Za-z]+Preview)\\.|"
    "^Exif\\..*\\.(Thumbnail|Preview|JpgFromRaw)|"
    "^Exif\\.Photo\\.(CompressedBitsPerPixel|ImageUniqueID)$|"
    "^Iptc\\.Application2\\.Preview|"
    "^Xmp\\.(GDepth|GImage|GFocus|GAudio|GContainer|Container|Device|hdrgm|apdi|HDRGainMap|"
    "depthData|depthBlurEffect|portraitEffectsMatte|portraitLightingEffect|"
    "semanticSegmentationMatte|xmpNote|pdfaid)\\.|"
    "^Xmp\\.(GCamera|Camera)\\.(MicroVideo|MotionPhoto|.*[Mm]aker[Nn]ote)|"
    "^Xmp\\.(xmp\\.(Thumbnails|PageInfo)|dc\\.format|photoshop\\.(ColorMode|ICCProfile|"
    "LegacyIPTCDigest))|"
    "^Xmp\\.tiff\\.(Image(Width|Length)|BitsPerSample|Compression|Photometric|SamplesPerPixel|"
    "Planar|YCbCr|[XY]Resolution|ResolutionUnit|NativeDigest)";

static GPtrArray *names_of(GExiv2Metadata *tags) {
  GStrv lists[] = {gexiv2_metadata_get_exif_tags(tags), gexiv2_metadata_get_iptc_tags(tags),
                   gexiv2_metadata_get_xmp_tags(tags)};
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
    for (char **name = lists[i]; name && *name; name++)
      g_ptr_array_add(names, *name);
    g_free(lists[i]);
  }
  return names;
}

/* The names of the tags that match one regular expression and not the other. */
static GPtrArray *select_tags(GExiv2Metadata *tags, const char *wanted, const char *unwanted) {
  g_autoptr(GRegex) yes = g_regex_new(wanted, G_REGEX_RAW, 0, NULL);
  g_autoptr(GRegex) no = g_regex_new(unwanted, G_REGEX_RAW, 0, NULL);
  GPtrArray *names = names_of(tags);
  for (guint i = names->len; i-- > 0;)
    if (!g_regex_match(yes, names->pdata[i], 0, NULL) ||
        g_regex_match(no, names->pdata[i], 0, NULL))
      g_ptr_array_remove_index_fast(names, i);
  return names;
}

/* XMP's lists and structures are not listed themselves, and would be left behind empty. gexiv2
 * clears only a tag that has a value. */
static void clear_with_containers(GExiv2Metadata *tags, char *name) {
  gexiv2_metadata_try_clear_tag(tags, name, NULL);
  for (char *end = name + strlen(name); end > name; end--)
    if (*end == '[' || *end == '/') {
      *end = 0;
      gexiv2_metadata_try_set_tag_string(tags, name, "stale", NULL);
      gexiv2_metadata_try_clear_tag(tags, name, NULL);
    }
}

static void drop(GExiv2Metadata *tags, const char *dropped, const char *but) {
  g_autoptr(GPtrArray) names = select_tags(tags, dropped, but);
  for (guint i = 0; i < names->len; i++)
    clear_with_containers(tags, names->pdata[i]);
}

/* tifffile and OME keep the array's shape and type in the description, and trust it when reading.
 */
static void drop_array_layout(GExiv2Metadata *tags) {
  static const char tag[] = "Exif.Image.ImageDescription";
  g_autofree char *description = gexiv2_metadata_try_get_tag_string(tags, tag, NULL);
  if (description &&
      g_regex_match_simple("^\\{\"shape\": \\[|<OME[ >]", description, G_REGEX_RAW, 0))
    gexiv2_metadata_try_clear_tag(tags, tag, NULL);
}

void tally_drop_stale_tags(GExiv2Metadata *tags) {
  drop(tags, stale_tags, lasting_main_tags);
  drop_array_layout(tags);
}

void tally_keep_only_xmp(GExiv2Metadata *tags, const char *pattern) {
  drop(tags, "^Xmp\\.", pattern);
}

gboolean tally_has_tags_of_note(GExiv2Metadata *tags) {
  g_autoptr(GPtrArray) names = select_tags(tags, "",
                                           "Resolution|YCbCr|Software|Orientation|Version|"
                                           "Dimension|ColorSpace|Components|" TALLY_MARK_TAG);
  return names->len > 0;
}

/* What the XMP says already comes first. */
static gboolean put_in_xmp(GExiv2Metadata *tags, const char *tag, const char *const *texts) {
  if (gexiv2_metadata_try_has_tag(tags, tag, NULL))
    return FALSE;
  for (; *texts; texts++) { /* setting a list adds to it */
    g_autofree char *text = tally_utf8_or_latin1(*texts);
    /* Exiv2 would read a text's own first word as its language or type. */
    const gboolean translatable =
        g_strcmp0(gexiv2_metadata_try_get_tag_type(tag, NULL), "LangAlt") == 0;
    g_autofree char *value = g_strconcat(translatable                      ? "lang=\"x-default\" "
                                         : g_str_has_prefix(text, "type=") ? " "
                                                                           : "",
                                         text, NULL);
    gexiv2_metadata_try_set_tag_string(tags, tag, value, NULL);
  }
  return TRUE;
}

void tally_put_text_in_xmp(GExiv2Metadata *tags, const char *keyword, const char *text) {
  static const char *const names[][2] = {{"Title", "Xmp.dc.title"},
                                         {"Author", "Xmp.dc.creator"},
                                         {"Description", "Xmp.dc.description"},
                                         {"Copyright", "Xmp.dc.rights"},
                                         {"Comment", "Xmp.exif.UserComment"},
                                         {"Software", "Xmp.xmp.CreatorTool"},
                                         {"Source", "Xmp.dc.source"},
                                         {"Keywords", "Xmp.pdf.Keywords"}};
  static const char others[] = "Xmp.tally.Text";
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_ascii_strcasecmp(keyword, names[i][0]) == 0 &&
        put_in_xmp(tags, names[i][1], (const char *[]){text, NULL}))
      return;
  g_autofree char *earlier = gexiv2_metadata_try_get_tag_string(tags, others, NULL);
  g_autofree char *all =
      g_strdup_printf("%s%s%s: %s", earlier ? earlier : "", earlier ? "\n" : "", keyword, text);
  gexiv2_metadata_try_set_tag_string(tags, others, all, NULL);
}

void tally_move_iptc_to_xmp(GExiv2Metadata *tags) {
  static const char *const names[][2] = {
      {"ObjectName", "Xmp.dc.title"},
      {"Byline", "Xmp.dc.creator"},
      {"Caption", "Xmp.dc.description"},
      {"Copyright", "Xmp.dc.rights"},
      {"Keywords", "Xmp.dc.subject"},
      {"BylineTitle", "Xmp.photoshop.AuthorsPosition"},
      {"Writer", "Xmp.photoshop.CaptionWriter"},
      {"Headline", "Xmp.photoshop.Headline"},
      {"Credit", "Xmp.photoshop.Credit"},
      {"Source", "Xmp.photoshop.Source"},
      {"SpecialInstructions", "Xmp.photoshop.Instructions"},
      {"TransmissionReference", "Xmp.photoshop.TransmissionReference"},
      {"DateCreated", "Xmp.photoshop.DateCreated"},
      {"Category", "Xmp.photoshop.Category"},
      {"SuppCategory", "Xmp.photoshop.SupplementalCategories"},
      {"Urgency", "Xmp.photoshop.Urgency"},
      {"SubLocation", "Xmp.iptc.Location"},
      {"City", "Xmp.photoshop.City"},
      {"ProvinceState", "Xmp.photoshop.State"},
      {"CountryName", "Xmp.photoshop.Country"},
      {"CountryCode", "Xmp.iptc.CountryCode"}};
  for (size_t i = 0; i < G_N_ELEMENTS(names) && gexiv2_metadata_has_iptc(tags); i++) {
    g_autofree char *tag = g_strconcat("Iptc.Application2.", names[i][0], NULL);
    g_auto(GStrv) texts = gexiv2_metadata_try_get_tag_multiple(tags, tag, NULL);
    if (texts && *texts)
      put_in_xmp(tags, names[i][1], (const char *const *)texts);
  }
  gexiv2_metadata_clear_iptc(tags);
}
