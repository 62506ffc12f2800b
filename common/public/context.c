#include "common/public/context.h"

#include "common/base/installed.h"
#include "common/filters.h"
#include "common/public/arithmetic.h"
#include "common/public/status.h"
#include "config.h"
#include "cuda/backend.h"

struct TallyContext {
  TallyEngine *engine;
  GHashTable *defaults; /* by filter, since copying options is far quicker than making them */
};

const char *tally_version(void) {
  return PACKAGE_VERSION;
}

TallyStatus tally_context_open(TallyContext **context) {
  g_auto(TallyArithmetic) callers G_GNUC_UNUSED = tally_standard_arithmetic();
  g_autoptr(GError) error = NULL;
  if (!tally_require(context, "context", &error))
    return tally_status_of(error);
  tally_bind_translations();
  GHashTable *defaults =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tally_options_free);
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++)
    g_hash_table_insert(defaults, (void *)*filter, tally_options_new(*filter, TALLY_IN_LIBRARY));
  *context = g_atomic_rc_box_new(TallyContext);
  **context = (TallyContext){tally_engine_new(tally_cuda_new_as_guest()), defaults};
  return TALLY_OK;
}

static void clear_context(void *data) {
  TallyContext *context = data;
  tally_engine_free(context->engine);
  g_hash_table_unref(context->defaults);
}

void tally_context_close(TallyContext *context) {
  if (context)
    g_atomic_rc_box_release_full(context, clear_context);
}

TallyContext *tally_context_share(TallyContext *context) {
  return g_atomic_rc_box_acquire(context);
}

TallyEngine *tally_context_engine(const TallyContext *context) {
  return context->engine;
}

TallyOptions *tally_context_options(const TallyContext *context, const TallyFilter *filter) {
  return tally_options_copy(g_hash_table_lookup(context->defaults, filter));
}
