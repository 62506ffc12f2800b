/* The library's failures as GErrors, whose code is the TallyStatus. */
#pragma once

#include "include/tally.h"

#include <glib.h>

#define TALLY_LIVE_ERROR g_quark_from_static_string("tally-live-error")

static inline gboolean tally_succeeded(TallyStatus status, GError **error) {
  if (status != TALLY_OK)
    g_set_error_literal(error, TALLY_LIVE_ERROR, (int)status, tally_error_message());
  return status == TALLY_OK;
}

/* GIMP shows this in its status bar or a message box. Any thread may call it. */
void tally_tell_user(const char *message);
