/* GIMP 2.10 has no live filters. */
#include "common/base/error.h"
#include "common/base/i18n.h"
#include "plugins/gimp/live.h"

gboolean tally_offers_live_filter(const TallyPlugIn *plug_in G_GNUC_UNUSED) {
  return FALSE;
}

gboolean tally_live_filter_applies(const TallyCall *call G_GNUC_UNUSED, GError **why_not) {
  return tally_fail(why_not, TALLY_ERROR_OUTPUT, _("Live filters need GIMP 3"));
}

gboolean tally_attach_live_filter(TallyCall *call, const TallyJob *job G_GNUC_UNUSED,
                                  GError **why_not) {
  return tally_live_filter_applies(call, why_not);
}
