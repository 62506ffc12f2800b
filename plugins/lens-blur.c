/* Filters ▸ Tally ▸ Lens Blur: blurs by depth, by a focus shape or around a subject. */
#include "common/lens/lens-blur.h"
#include "common/base/i18n.h"
#include "common/base/text.h"
#include "common/lens/params.h"
#include "common/lens/plan.h"
#include "plugins/gimp/plug-in.h"

#include <math.h>

static gboolean shrink(TallyOptions *options, int factor) {
  tally_shrink_option(options, &tally_param_lens_radius, factor);
  tally_shrink_option(options, &tally_param_snap_edges, factor);
  tally_shrink_option(options, &tally_param_focus_at, factor);
  tally_shrink_option(options, &tally_param_highlight_size, factor);
  return TRUE;
}

static gboolean follows_subject(const TallyOptions *options) {
  return tally_options_int(options, &tally_param_focus_shape) == TALLY_FOCUS_GROUND &&
         tally_options_is_default(options, &tally_param_focus_position);
}

/* Only a plan knows where the subject stands. It may be of a shrunk picture. */
static TallyXY planned_centre(const TallyJob *job, const TallyImageInfo *image) {
  const TallyFocusShape *shape = &((const TallyLensPlan *)job->plan->own)->lens.shape;
  return (TallyXY){(double)shape->x * image->width / job->source->info.width,
                   (double)shape->y * image->height / job->source->info.height};
}

static gboolean get_figure(const TallyOptions *options, const TallyResults *latest,
                           const TallyImageInfo *image, TallyXY pointer G_GNUC_UNUSED,
                           TallyFigure *figure) {
  const TallyFocusShape shape = tally_focus_shape_of(options, image->width, image->height);
  *figure = (TallyFigure){.is_ellipse = shape.kind == TALLY_FOCUS_ELLIPSE,
                          .centre = {shape.x, shape.y},
                          .degrees = tally_options_real(options, &tally_param_focus_angle),
                          .size = shape.reach,
                          .aspect = shape.aspect,
                          .has_falloff = tally_param_focus_falloff.applies(options),
                          .falloff = shape.falloff};
  if (latest && follows_subject(options) && follows_subject(latest->job->options))
    figure->centre = planned_centre(latest->job, image);
  return shape.kind != TALLY_FOCUS_NONE;
}

static void set_position(TallyOptions *options, TallyXY centre, const TallyImageInfo *image) {
  const double x = CLAMP(centre.x / image->width, 0, 1), y = CLAMP(centre.y / image->height, 0, 1);
  g_autofree char *text = g_strjoin(",", tally_number_text(round(x * 1000) / 1000).text,
                                    tally_number_text(round(y * 1000) / 1000).text, NULL);
  tally_options_set(options, &tally_param_focus_position, text, NULL);
}

static void set_figure(TallyOptions *options, const TallyImageInfo *image,
                       const TallyFigure *figure, TallyGrip moved) {
  const double side = MIN(image->width, image->height);
  if (moved == TALLY_GRIP_CENTRE)
    set_position(options, figure->centre, image);
  if (moved == TALLY_GRIP_TURN)
    tally_set_as_shown(options, &tally_param_focus_angle, figure->degrees);
  if (moved == TALLY_GRIP_INNER || moved == TALLY_GRIP_WIDTH || moved == TALLY_GRIP_LENGTH)
    tally_set_as_shown(options, &tally_param_focus_size, figure->size / side);
  if (moved == TALLY_GRIP_WIDTH || moved == TALLY_GRIP_LENGTH)
    tally_set_as_shown(options, &tally_param_focus_aspect, figure->aspect);
  if (moved == TALLY_GRIP_OUTER)
    tally_set_as_shown(options, &tally_param_focus_falloff, figure->falloff / side);
}

/* What is not selected is then the subject. */
static gboolean depends_on_selection(const TallyOptions *options) {
  return !tally_has_depth(options) && tally_options_is_default(options, &tally_param_subject);
}

static const char *advise(const TallyOptions *options, TallyCircumstances circumstances) {
  if (circumstances.is_limited)
    return tally_options_is_default(options, &tally_param_subject)
               ? _("Only the selection is blurred. To keep it sharp instead, choose it as the "
                   "Subject.")
               : _("Only the selection is blurred. To blur everywhere, use Select ▸ None first.");
  if (tally_has_depth(options))
    return tally_options_is_default(options, &tally_param_focus_at)
               ? _("Click what should be sharp.")
               : _("Clear “Focus at” to use the Focus slider again.");
  if (tally_param_focus_position.applies(options))
    return _("Drag the cross to move the focus, a line to resize it, or a ring to turn it.");
  if (!tally_options_is_default(options, &tally_param_subject))
    return NULL;
  return circumstances.has_own_map
             ? _("This photograph has a depth map. Click what should be sharp.")
             : _("To keep a part sharp, choose a Subject, a Depth map or a Focus shape.");
}

static const TallySection sections[] = {
    {NULL, TALLY_PARAMS(&tally_param_lens_radius)},
    {N_("What stays sharp"),
     TALLY_PARAMS(&tally_param_subject, &tally_param_invert_subject, &tally_param_depth,
                  &tally_param_invert_depth, &tally_param_focus_at, &tally_param_lens_focus,
                  &tally_param_sharp_zone, &tally_param_focus_shape, &tally_param_focus_position,
                  &tally_param_focus_angle, &tally_param_focus_size, &tally_param_focus_aspect,
                  &tally_param_focus_falloff)},
    {N_("How the blur looks"),
     TALLY_PARAMS(&tally_param_highlights, &tally_param_highlight_threshold,
                  &tally_param_highlight_size, &tally_param_blades, &tally_param_rotation,
                  &tally_param_grain)},
    {NULL, NULL},
};

int main(int argc, char **argv) {
  static const TallyPlugIn plug_in = {
      .filter = &tally_lens_blur_filter,
      .guide = "lens-blur.md",
      .menu_label = N_("Lens _Blur..."),
      .live = {.operation = "tally:lens-blur",
               .plug_in_label = N_("Lens _Blur with Depth or Subject..."),
               .depends_on_selection = depends_on_selection,
               .grey_map = &tally_param_depth},
      .place = tally_place_picture,
      .shrink = shrink,
      .light_threshold = &tally_param_highlight_threshold,
      .clicked = &tally_param_focus_at,
      .clicked_map = &tally_param_depth,
      .sections = sections,
      .advise = advise,
      .get_figure = get_figure,
      .set_figure = set_figure,
      .tinted_output = "sharpness",
      .tint_label = N_("Tint what is in foc_us"),
  };
  return tally_plug_in_main(&plug_in, argc, argv);
}
