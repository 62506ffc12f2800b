#include "plugins/gegl/forms.h"

#include "common/base/i18n.h"

#define NO_DEPTH_AND(condition) "! has-depth & " condition
#define SHAPED "! has-kernel & ! has-weights"

static const TallyFormRow lens_rows[] = {
    {"preset", .kind = TALLY_ROW_PRESET},
    {.name = "radius"},
    {"focus-at", .visible = "has-depth", .kind = TALLY_ROW_PIXEL},
    {"focus", .visible = "has-depth & ! use-focus-at"},
    {"sharp-zone", .visible = "has-depth"},
    {"focus-shape", .visible = "! has-depth"},
    {"focus-position", .visible = NO_DEPTH_AND("! focus-shape {none}"), .kind = TALLY_ROW_FRACTIONS,
     .help = N_("The middle of the sharp part. Press the arrow, then click the picture.")},
    {"focus-angle", .visible = NO_DEPTH_AND("! focus-shape {none}"), .kind = TALLY_ROW_ANGLE},
    {"focus-size", .visible = NO_DEPTH_AND("! focus-shape {none}")},
    {"focus-aspect", .visible = NO_DEPTH_AND("focus-shape {ellipse}")},
    {"focus-falloff", .visible = NO_DEPTH_AND("focus-shape {band, ellipse}")},
    {.name = "highlights"},
    {"blades", .kind = TALLY_ROW_SIDES},
    {"more", .kind = TALLY_ROW_MORE},
    {"highlight-threshold", .advanced = TRUE},
    {"light-size", .advanced = TRUE},
    {"rotation", .kind = TALLY_ROW_ANGLE, .advanced = TRUE},
    {"curvature", .advanced = TRUE},
    {"grain", .advanced = TRUE},
    {"seed", .advanced = TRUE},
    {"invert-subject", .visible = "has-subject", .advanced = TRUE},
    {"invert-depth", .visible = "has-depth", .advanced = TRUE},
    {"depth-kind", .visible = "has-depth"},
    {"depth-range", .visible = "has-depth"},
    {"refine-depth", .visible = "has-depth"},
    {"snap-edges", .visible = "has-depth"},
    {"stretch-maps", .visible = "0"},
    {"depth", .kind = TALLY_ROW_HAS},
    {"subject", .kind = TALLY_ROW_HAS},
    {0}};

static const TallyFormRow splat_rows[] = {
    {"preset", .kind = TALLY_ROW_PRESET},
    {"shape", .visible = SHAPED},
    {"radius", .visible = SHAPED},
    {"points", .visible = SHAPED " & shape {star}"},
    {"rotation", .visible = "shape {star, streak} | has-kernel | has-weights",
     .kind = TALLY_ROW_ANGLE},
    {.name = "threshold"},
    {.name = "gain"},
    {.name = "light-size"},
    {.name = "blend"},
    {"more", .kind = TALLY_ROW_MORE},
    {"stretch-maps", .visible = "0"},
    {"kernel", .kind = TALLY_ROW_HAS},
    {"weights", .kind = TALLY_ROW_HAS},
    {"is-new", .kind = TALLY_ROW_IS_NEW},
    {0}};

static const TallyFormRow warp_rows[] = {
    {"shift", .visible = "! has-flow", .kind = TALLY_ROW_SHIFT},
    {"focus-at", .visible = "has-depth", .kind = TALLY_ROW_PIXEL},
    {"focus", .visible = "has-depth & ! use-focus-at"},
    {.name = "holes"},
    {"stereo", .without = "side-by-side"},
    {"more", .kind = TALLY_ROW_MORE},
    {"invert-depth", .visible = "has-depth", .advanced = TRUE},
    {"depth-kind", .visible = "has-depth"},
    {"depth-range", .visible = "has-depth"},
    {"refine-depth", .visible = "has-depth"},
    {"stretch-maps", .visible = "0"},
    {"depth", .kind = TALLY_ROW_HAS},
    {"flow", .kind = TALLY_ROW_HAS},
    {0}};

static const TallyFormRow texture_rows[] = {
    {"features", .kind = TALLY_ROW_ONE_OF_LIST, .property = "feature", .label = N_("Feature"),
     .help = N_("What is measured. Contrast finds edges, entropy busy areas, and homogeneity "
                "smooth ones.")},
    {.name = "window"},
    {.name = "levels"},
    {.name = "distance"},
    {"channel",
     .choices = (const char *const[]){"luma", N_("Luma"), "red", N_("Red"), "green", N_("Green"),
                                      "blue", N_("Blue"), "alpha", N_("Alpha"), NULL},
     .help = N_("What to measure. Luma is the picture's brightness.")},
    {"more", .kind = TALLY_ROW_MORE},
    {"combine", .without = "separate"},
    {"raw", .kind = TALLY_ROW_RAW, .advanced = TRUE},
    {0}};

const TallyForm tally_forms[] = {
    {"lens-blur", N_("Lens Blur"), N_("Lens Blur (Li_ve)..."), .rows = lens_rows},
    {"splat", N_("Stars and Glow"), N_("St_ars and Glow (Live)..."), .rows = splat_rows},
    {"texture", N_("Texture Map"), N_("Te_xture Map (Live)..."), .rows = texture_rows},
    {"warp", N_("Warp"), .may_add_bands = TRUE, .rows = warp_rows},
    {0}};

gboolean tally_form_takes(const char *option) {
  static const char *const others[] = {"device", "threads", "memory", "method",
                                       "region", "step",    NULL};
  return !g_strv_contains(others, option);
}
