/* The parameters that say which pixels make a pair. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/texture/params.h"

enum { MAX_DISTANCE = 1024 };

static gboolean add_direction(TallyDirections *directions, TallyOffset offset, int dz,
                              const char *name, GError **error) {
  for (int i = 0; i < directions->count; i++)
    if (g_str_equal(directions->names[i], name))
      return tally_fail(error, TALLY_ERROR_OPTION, _("“%s” is listed twice"), name);
  if (directions->count == TALLY_MAX_OFFSETS)
    return tally_fail(error, TALLY_ERROR_OPTION, _("there are more than %d"), TALLY_MAX_OFFSETS);
  directions->offsets[directions->count] = offset;
  directions->dz[directions->count] = dz;
  g_strlcpy(directions->names[directions->count++], name, sizeof directions->names[0]);
  return TRUE;
}

static gboolean parse_angles(const char *text, int distance, TallyDirections *directions,
                             GError **error) {
  static const TallyOffset compass[] = {{1, 0},  {1, -1}, {0, -1}, {-1, -1},
                                        {-1, 0}, {-1, 1}, {0, 1},  {1, 1}};
  directions->count = 0;
  if (!tally_check_no_empty_item(text, ",;", TRUE, error))
    return FALSE;
  g_autoptr(GString) plain = g_string_new(text);
  g_string_replace(plain, "°", "", 0);
  g_auto(GStrv) items = tally_split_list(plain->str, ",; ");
  for (char **item = items; *item; item++) {
    int angle;
    if (!tally_parse_integers(*item, 1, &angle) || angle < 0 || angle >= 360 || angle % 45 != 0)
      return tally_fail(
          error, TALLY_ERROR_OPTION,
          _("“%s” is not a multiple of 45 from 0 to 315. For other directions, use offsets"),
          *item);
    const TallyOffset unit = compass[angle / 45];
    if (!add_direction(directions, (TallyOffset){unit.dx * distance, unit.dy * distance}, 0,
                       tally_number_text(angle).text, error))
      return FALSE;
  }
  return directions->count > 0 || tally_fail(error, TALLY_ERROR_OPTION, _("choose at least one"));
}

static gboolean add_offset(TallyDirections *directions, const int delta[3], gboolean in_volume,
                           GError **error) {
  char name[sizeof directions->names[0]];
  g_snprintf(name, sizeof name, in_volume ? "%d,%d,%d" : "%d,%d", delta[0], delta[1], delta[2]);
  return add_direction(directions, (TallyOffset){delta[0], delta[1]}, delta[2], name, error);
}

/* One of each two opposite neighbours: the usual angles, and then nine in a later slice. */
static void list_volume_directions(int distance, TallyDirections *directions) {
  static const int units[][3] = {{1, 0, 0},  {1, -1, 0}, {0, -1, 0}, {-1, -1, 0}, {-1, -1, 1},
                                 {0, -1, 1}, {1, -1, 1}, {-1, 0, 1}, {0, 0, 1},   {1, 0, 1},
                                 {-1, 1, 1}, {0, 1, 1},  {1, 1, 1}};
  directions->count = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
    const int delta[] = {units[i][0] * distance, units[i][1] * distance, units[i][2] * distance};
    add_offset(directions, delta, TRUE, NULL);
  }
}

static gboolean parse_offsets(const char *text, gboolean in_volume, TallyDirections *directions,
                              GError **error) {
  g_auto(GStrv) items = tally_split_list(text, ";\r\n");
  directions->count = 0;
  if (!tally_check_no_empty_item(text, ";", TRUE, error))
    return FALSE;
  for (char **item = items; *item; item++) {
    int delta[3] = {0};
    const gboolean whole =
        tally_parse_integers(*item, 2, delta) || tally_parse_integers(*item, 3, delta);
    const int longest = tally_max(tally_max(ABS(delta[0]), ABS(delta[1])), ABS(delta[2]));
    if (!whole || longest == 0 || longest > MAX_DISTANCE)
      return tally_fail(
          error, TALLY_ERROR_OPTION,
          _("“%s” is not DX,DY in whole pixels up to %d, other than 0,0. Put “;” between offsets"),
          *item, MAX_DISTANCE);
    if (delta[2] != 0 && !in_volume)
      return tally_fail(
          error, TALLY_ERROR_OPTION,
          _("“%s” leads to another slice, which needs cooccurrence with stack=volume"), *item);
    if (!add_offset(directions, delta, in_volume, error))
      return FALSE;
  }
  return directions->count > 0 || tally_fail(error, TALLY_ERROR_OPTION, _("choose at least one"));
}

static gboolean check_angles(const char *text, GError **error) {
  TallyDirections directions;
  return parse_angles(text, 1, &directions, error);
}

static gboolean check_offsets(const char *text, GError **error) {
  TallyDirections directions;
  return parse_offsets(text, TRUE, &directions, error);
}

static gboolean has_no_offsets(const TallyOptions *options) {
  return tally_options_is_default(options, &tally_param_offsets);
}

TallyStackKind tally_stack_kind(const TallyOptions *options) {
  return (TallyStackKind)tally_options_int(options, &tally_param_stack);
}

gboolean tally_needs_stack(const TallyOptions *options) {
  return !tally_options_is_default(options, &tally_param_stack) ||
         tally_options_int(options, &tally_param_range_of) == TALLY_RANGE_OF_STACK;
}

static gboolean is_volume(const TallyOptions *options) {
  return tally_stack_kind(options) == TALLY_STACK_VOLUME;
}

void tally_read_directions(const TallyOptions *options, TallyDirections *directions) {
  const int distance = tally_options_int(options, &tally_param_distance);
  if (!has_no_offsets(options))
    parse_offsets(tally_options_text(options, &tally_param_offsets), is_volume(options), directions,
                  NULL);
  else if (is_volume(options))
    list_volume_directions(distance, directions);
  else
    parse_angles(tally_options_text(options, &tally_param_angles), distance, directions, NULL);
}

gboolean tally_check_directions(const TallyOptions *options, GError **error) {
  TallyDirections directions;
  if (has_no_offsets(options))
    return !is_volume(options) || tally_options_is_default(options, &tally_param_angles) ||
           tally_fail(error, TALLY_ERROR_OPTION,
                      _("angles: a volume has 13 directions. To choose others, use offsets"));
  if (parse_offsets(tally_options_text(options, &tally_param_offsets), is_volume(options),
                    &directions, error))
    return TRUE;
  g_prefix_error(error, "%s: ", tally_param_offsets.name);
  return FALSE;
}

const TallyParam tally_param_distance = {
    .name = "distance",
    .type = TALLY_PARAM_INTEGER,
    .initial = "1",
    .minimum = 1,
    .maximum = MAX_DISTANCE,
    .slider_maximum = 32,
    .unit = N_("px"),
    .applies = has_no_offsets,
    .label = N_("Distance"),
    .help = N_("How far apart the two pixels of a pair are, along each axis. Raise it to measure "
               "coarser texture."),
    .examples = "1|2|5",
};

const TallyParam tally_param_angles = {
    .name = "angles",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .initial = "0,45,90,135",
    .syntax = "LIST",
    .check = check_angles,
    .applies = has_no_offsets,
    .label = N_("Angles"),
    .help = N_("The directions of pairs, in multiples of 45 degrees counter-clockwise from the "
               "right. Give one alone to measure along the grain or across it."),
    .examples = "0|90|135,45|180,315,0",
};

const TallyParam tally_param_offsets = {
    .name = "offsets",
    .type = TALLY_PARAM_TEXT,
    .flags = TALLY_PARAM_ADVANCED,
    .syntax = "DX,DY;…",
    .check = check_offsets,
    .label = N_("Offsets"),
    .help = N_("Pairs as DX,DY;DX,DY with y down, in place of distance and angles. Use it for "
               "other directions or mixed distances. In a volume, a third number leads towards "
               "later slices."),
    .examples = "||2,1;-1,3|0,1;40,-2|-3,0",
};

const TallyParam tally_param_stack = {
    .name = "stack",
    .type = TALLY_PARAM_CHOICE,
    .flags = TALLY_PARAM_DRIVER_ONLY,
    .initial = "pages",
    .choices = (const TallyChoice[]){{"pages", N_("Separate pictures")},
                                     {"slices", N_("Slices")},
                                     {"volume", N_("A volume")},
                                     {NULL, NULL}},
    .label = N_("Stack"),
    .help = N_("What a file's pages, or an array's first axis, are. Pages are measured one by one. "
               "Slices give one record, with pairs inside each. A volume gives one too, with pairs "
               "in 13 directions."),
    .examples = "pages|pages|pages|slices|volume",
};
