/* Messages and the progress bar, on standard error. */
#pragma once

#include <glib.h>
#include <stdio.h>

enum { TALLY_EXIT_FAILED = 1, TALLY_EXIT_WRONG_CALL = 2 };

/* Prints "tally: " and a line. */
void tally_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Shows only on a terminal. A fraction of 1 removes the bar. */
void tally_show_progress(const char *title, double fraction);

/* On a terminal, control characters other than line ends are escaped. FALSE sets errno. */
gboolean tally_write_text(FILE *stream, const char *text);

/* Call it before any file is opened. Text then goes out as UTF-8 whatever the locale, since GLib
 * would turn its quotes into "?". */
void tally_console_init(void);
