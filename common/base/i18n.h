/* Translation macros bound to Tally's own catalogue. */
#pragma once

#define GETTEXT_PACKAGE "gimp-tally"
#include <glib/gi18n-lib.h>
