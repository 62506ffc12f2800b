#include "common/texture/params.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"

static gboolean check_channel(const char *text, GError **error) {
  static const char *const names[] = {"luma", "red", "green", "blue", "alpha", NULL};
  if (!tally_check_no_empty_item(text, ",;", TRUE, error))
    return FALSE;
  g_autofree char *lower = g_ascii_strdown(text, -1);
  g_auto(GStrv) items = tally_split_list(lower, ",;");
  gboolean valid = items[0] != NULL;
  for (char **item = items; *item; item++) {
    int band;
    valid &= g_strv_contains(names, *item) || (tally_parse_integers(*item, 1, &band) && band >= 1);
    if (g_strv_contains((const char *const *)item + 1, *item))
      return tally_fail(error, TALLY_ERROR_OPTION, _("“%s” is listed twice"), *item);
  }
  return valid || g_str_equal(lower, "all") ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("“%s” is not luma, red, green, blue, alpha, a band number from 1, a list of "
                      "those, or all"),
                    text);
}

static gboolean parse_range_end(char *text, TallyRangeEnd *end) {
  end->percent = g_str_has_suffix(text, "%");
  if (end->percent)
    text[strlen(text) - 1] = '\0';
  return tally_parse_number(text, &end->value) &&
         (!end->percent || (end->value >= 0 && end->value <= 100));
}

gboolean tally_parse_range(const char *text, TallyRange *range, GError **error) {
  *range = (TallyRange){g_ascii_strcasecmp(text, "auto") == 0, {{0, TRUE}, {100, TRUE}}};
  if (range->automatic || g_ascii_strcasecmp(text, "data") == 0)
    return TRUE;
  g_auto(GStrv) ends = g_strsplit(text, ",", -1);
  if (g_strv_length(ends) != 2 || !parse_range_end(g_strstrip(ends[0]), &range->ends[0]) ||
      !parse_range_end(g_strstrip(ends[1]), &range->ends[1]))
    return tally_fail(
        error, TALLY_ERROR_OPTION,
        _("“%s” is not MIN,MAX with decimal points, percentiles such as 2%%,98%%, data or auto"),
        text);
  if (range->ends[0].percent == range->ends[1].percent &&
      range->ends[0].value > range->ends[1].value)
    return tally_fail(error, TALLY_ERROR_OPTION, _("in “%s” the minimum is above the maximum"),
                      text);
  return TRUE;
}

static gboolean check_range(const char *text, GError **error) {
  TallyRange range;
  return tally_parse_range(text, &range, error);
}

static gboolean check_bin_width(const char *text, GError **error) {
  double width;
  return (tally_parse_number(text, &width) && width > 0) ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("“%s” is not a number above 0 with a decimal point"), text);
}

double tally_bin_width(const TallyOptions *options) {
  double width;
  return tally_parse_number(tally_options_text(options, &tally_param_bin_width), &width) ? width
                                                                                         : 0;
}

static gboolean has_no_bin_width(const TallyOptions *options) {
  return tally_options_is_default(options, &tally_param_bin_width);
}

static gboolean check_nodata(const char *text, GError **error) {
  double value;
  return tally_parse_number(text, &value) || g_ascii_strcasecmp(text, "nan") == 0 ||
         g_ascii_strcasecmp(text, "none") == 0 ||
         tally_fail(error, TALLY_ERROR_OPTION,
                    _("“%s” is not a number with a decimal point, or none"), text);
}

static gboolean uses_range(const TallyOptions *options) {
  return tally_options_int(options, &tally_param_quantize) != TALLY_QUANTIZE_EQUAL_COUNT;
}

gboolean tally_check_texture_options(const TallyOptions *options, GError **error) {
  TallyRange range;
  const char *text = tally_options_text(options, &tally_param_range);
  tally_parse_range(text, &range, NULL);
  for (int i = 0; i < 2; i++)
    if (tally_options_int(options, &tally_param_quantize) == TALLY_QUANTIZE_LOG &&
        !range.ends[i].percent && range.ends[i].value <= 0)
      return tally_fail(error, TALLY_ERROR_OPTION,
                        _("range: “%s” must lie above 0 with quantize=log"), text);
  if (!has_no_bin_width(options) && !tally_options_is_default(options, &tally_param_quantize))
    return tally_fail(error, TALLY_ERROR_OPTION, _("bin-width: it needs quantize=linear"));
  return tally_check_directions(options, error);
}

const TallyParam tally_param_channel = {
    .name = "channel",
    .type = TALLY_PARAM_TEXT,
    .initial = "luma",
    .syntax = "LIST",
    .check = check_channel,
    .label = N_("Channel"),
    .help =
        N_("What to measure: luma, red, green, blue, alpha, a band number from 1, a list of those, "
           "or all. Luma suits most pictures; take a colour if the texture shows best in it."),
    .examples = "luma|1|all|green,luma",
};

const TallyParam tally_param_levels = {
    .name = "levels",
    .type = TALLY_PARAM_INTEGER,
    .initial = "32",
    .minimum = 2,
    .maximum = 256,
    .applies = has_no_bin_width,
    .label = N_("Grey levels"),
    .help = N_("How many grey levels the values are sorted into. Fewer suit small windows and "
               "noisy pictures, and more tell faint textures apart."),
    .examples = "2|3|8|16|32|47|64|256",
};

const TallyParam tally_param_range = {
    .name = "range",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "auto",
    .syntax = "MIN,MAX",
    .check = check_range,
    .applies = uses_range,
    .label = N_("Range"),
    .help = N_("The values that the levels span: MIN,MAX in the input's units, percentiles such as "
               "2%,98%, or data for the lowest and highest. Fix it to compare images. auto is "
               "0,256 for 8-bit input and data otherwise."),
    .examples = "auto|data|2%,98%|10,200|0.25,75%",
};

const TallyParam tally_param_quantize = {
    .name = "quantize",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "linear",
    .choices = (const TallyChoice[]){{"linear", N_("Linear")},
                                     {"log", N_("Logarithmic")},
                                     {"equal-count", N_("Equal counts")},
                                     {NULL, NULL}},
    .label = N_("Quantize"),
    .help = N_("How values become levels. Equal counts ignore differences in exposure. The "
               "logarithm suits radar, and leaves out values of 0 and below."),
    .examples = "linear|log|equal-count",
};

const TallyParam tally_param_combine = {
    .name = "combine",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "mean",
    .choices = (const TallyChoice[]){{"mean", N_("Mean")},
                                     {"range", N_("Range")},
                                     {"merge", N_("Merge the matrices")},
                                     {"separate", N_("Keep separate")},
                                     {NULL, NULL}},
    .label = N_("Directions"),
    .help = N_("The mean ignores which way a texture runs, and the range brings out texture that "
               "has a direction. Keep them separate to see which it is."),
    .examples = "mean|range|merge|separate",
};

#define WINDOW_FEATURES                                                                            \
  {"maximum", N_("Maximum")}, {"mean", N_("Mean")}, {"variance", N_("Variance")},                  \
      {"entropy", N_("Entropy")}, {"dissimilarity", N_("Dissimilarity")},                          \
      {"difference-average", N_("Difference average")},                                            \
      {"difference-variance", N_("Difference variance")},                                          \
      {"difference-entropy", N_("Difference entropy")}, {"sum-average", N_("Sum average")},        \
      {"sum-variance", N_("Sum variance")}, {"sum-entropy", N_("Sum entropy")},                    \
      {"asm", N_("Angular second moment")}, {"energy", N_("Energy")},                              \
      {"contrast", N_("Contrast")}, {"inverse-difference", N_("Inverse difference")},              \
      {"inverse-difference-normalized", N_("Normalized inverse difference")},                      \
      {"homogeneity", N_("Homogeneity")},                                                          \
      {"homogeneity-normalized", N_("Normalized homogeneity")},                                    \
      {"inverse-variance", N_("Inverse variance")}, {"correlation", N_("Correlation")},            \
      {"autocorrelation", N_("Autocorrelation")}, {"cluster-tendency", N_("Cluster tendency")},    \
      {"cluster-shade", N_("Cluster shade")}, {"cluster-prominence", N_("Cluster prominence")},    \
      {"imc1", N_("Information correlation 1")}, {                                                 \
    "imc2", N_("Information correlation 2")                                                        \
  }

const TallyParam tally_param_window_features = {
    .name = "features",
    .type = TALLY_PARAM_CHOICES,
    .initial = "contrast,homogeneity,entropy,correlation",
    .choices = (const TallyChoice[]){WINDOW_FEATURES, {NULL, NULL}},
    .label = N_("Features"),
    .help = N_("The maps to make, in this order, or all. Contrast finds rough areas, homogeneity "
               "smooth ones and entropy disorder."),
    .examples = "all|all|mean|asm,dissimilarity,variance,entropy|maximum,asm|imc2,cluster-shade|"
                "entropy,energy,variance,inverse-variance",
};

const TallyParam tally_param_matrix_features = {
    .name = "features",
    .type = TALLY_PARAM_CHOICES,
    .initial = "contrast,homogeneity,entropy,correlation",
    .choices =
        (const TallyChoice[]){WINDOW_FEATURES, {"mcc", N_("Maximal correlation")}, {NULL, NULL}},
    .label = N_("Features"),
    .help = N_("The values to report, in this order, or all. Contrast measures roughness, "
               "homogeneity smoothness and entropy disorder."),
    .examples = "all|mean|mcc,asm",
};

const TallyParam tally_param_first_level = {
    .name = "first-level",
    .type = TALLY_PARAM_INTEGER,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "0",
    .minimum = 0,
    .maximum = 1,
    .label = N_("First level"),
    .help = N_("The number of the lowest level. Use 1 to compare with IBSI's values. It moves "
               "mean, sum-average and autocorrelation."),
    .examples = "0|1",
};

const TallyParam tally_param_nodata = {
    .name = "nodata",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .syntax = "VALUE",
    .check = check_nodata,
    .label = N_("No-data value"),
    .help = N_("A sample value that marks missing pixels, in place of the file's. Use it to leave "
               "out a black surround; none keeps every value."),
    .examples = "||0|100",
};

const TallyParam tally_param_window = {
    .name = "window",
    .type = TALLY_PARAM_INTEGER,
    .flags = TALLY_PARAM_ODD,
    .initial = "7",
    .minimum = 3,
    .maximum = 255,
    .slider_maximum = 63,
    .unit = N_("px"),
    .label = N_("Window"),
    .help = N_("The side of the square that is measured around each pixel. Raise it until it holds "
               "a few repeats of the texture; lower it for sharper borders."),
    .examples = "3|5|7|11|13|31|101|255",
};

const TallyParam tally_param_step = {
    .name = "step",
    .type = TALLY_PARAM_INTEGER,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "1",
    .minimum = 1,
    .maximum = 4096,
    .slider_maximum = 32,
    .unit = N_("px"),
    .label = N_("Step"),
    .help = N_("Measures only every Nth pixel each way. Raise it for a quicker, coarser map of a "
               "large picture."),
    .examples = "1|2|3|16",
};

const TallyParam tally_param_raw = {
    .name = "raw",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_GIMP_ONLY | TALLY_PARAM_ADVANCED,
    .initial = "off",
    .label = N_("Raw values in a new image"),
    .help = N_("Makes a 32-bit float image of the measured values, not layers stretched for "
               "viewing. Use it to export them for analysis."),
};

const TallyParam tally_param_labels = {
    .name = "labels",
    .type = TALLY_PARAM_MAP,
    .flags = TALLY_PARAM_ADVANCED | TALLY_PARAM_INDICES,
    .label = N_("Labels"),
    .help = N_("An image of whole numbers that marks cells or fields. Use it to measure many at "
               "once: each value but 0 gets its own record."),
};

const TallyParam tally_param_directed = {
    .name = "directed",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "off",
    .label = N_("Directed counts"),
    .help = N_("Reports counts[pixel][neighbour] without adding the transpose, for comparing with "
               "programs that count so. Features stay symmetric."),
    .examples = "on|off",
};

const TallyParam tally_param_range_of = {
    .name = "range-of",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "image",
    .choices = (const TallyChoice[]){{"image", N_("The image")},
                                     {"label", N_("Each label")},
                                     {"stack", N_("All pages")},
                                     {NULL, NULL}},
    .label = N_("Range of"),
    .help =
        N_("Whose values an automatic range spans. With label, each object measures as it would "
           "through a mask. With stack, the pages of a file can be compared."),
    .examples = "image|label|label|stack",
};

const TallyParam tally_param_bin_width = {
    .name = "bin-width",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .syntax = "WIDTH",
    .check = check_bin_width,
    .label = N_("Bin width"),
    .help = N_("Makes levels this wide in the input's units, from the lower end of the range, in "
               "place of a number of levels. Use it where values have a meaning, as in CT."),
    .examples = "|||||12.5|3000",
};

const TallyParam tally_param_matrices = {
    .name = "matrices",
    .type = TALLY_PARAM_SWITCH,
    .flags = TALLY_PARAM_DRIVER_ONLY,
    .initial = "on",
    .label = N_("Report the matrices"),
    .help = N_("Puts each direction's counts in the record. Turn it off if only the features are "
               "wanted, since the counts are most of a small picture's time and of its JSON."),
    .examples = "on|on|on|off",
};
