#include "common/filters.h"

#include "common/base/error.h"
#include "common/base/i18n.h"
#include "common/depth/depth.h"
#include "common/lens/lens-blur.h"
#include "common/lines/lines.h"
#include "common/select/select-texture.h"
#include "common/splat/splat.h"
#include "common/straighten/straighten.h"
#include "common/texture/texture.h"
#include "common/warp/warp.h"

const TallyFilter *const tally_filters[] = {
    &tally_texture_filter,        &tally_cooccurrence_filter,
    &tally_lines_filter,          &tally_straighten_filter,
    &tally_splat_filter,          &tally_lens_blur_filter,
    &tally_warp_filter,           &tally_depth_filter,
    &tally_select_texture_filter, NULL};

const TallyFilter *tally_filter_find(const char *name, GError **error) {
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++)
    if (g_ascii_strcasecmp(name, (*filter)->name) == 0)
      return *filter;
  g_autoptr(GString) names = g_string_new(NULL);
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++)
    g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*filter)->name);
  tally_set_error(error, TALLY_ERROR_OPTION, _("There is no filter “%s”. The filters are: %s"),
                  name, names->str);
  return NULL;
}
