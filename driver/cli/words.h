/* What GLib's parser would let pass: the value of a switch, and empty words. */
#pragma once

#include <glib.h>

/* Refuses empty values and names, and respells --NAME=VALUE as --NAME or --no-NAME where NAME is a
 * switch. The first word is the program's name. */
gboolean tally_settle_words(char **words, const GOptionEntry *entries, GError **error);
