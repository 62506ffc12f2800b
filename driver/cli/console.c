#include "driver/cli/console.h"

#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum { BAR_WIDTH = 30, TITLE_WIDTH = 36 };

static int shown_percent = -1;

static void print_out(const char *text) {
  (void)fputs(text, stdout);
}

static void print_error(const char *text) {
  (void)fputs(text, stderr);
}

void tally_console_init(void) {
  g_set_print_handler(print_out);
  g_set_printerr_handler(print_error);
}

/* A file's name must not be able to drive the terminal. */
static char *printable(const char *text) {
  char *safe = g_utf8_make_valid(text, -1);
  for (char *c = safe; *c; c++)
    if (g_ascii_iscntrl(*c))
      *c = ' ';
  return safe;
}

void tally_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = printable(message);
  tally_show_progress("", 1);
  g_printerr("tally: %s\n", line);
}

void tally_show_progress(const char *title, double fraction) {
  const int percent = fraction < 1 ? (int)(100 * fraction) : -1;
  if (percent == g_atomic_int_get(&shown_percent) || !isatty(STDERR_FILENO))
    return;
  g_atomic_int_set(&shown_percent, percent);
  if (percent < 0) {
    g_printerr(CLEAR_LINE);
    return;
  }
  g_autofree char *name = printable(title);
  g_autofree char *bar = g_strnfill(percent * BAR_WIDTH / 100, '#');
  const long excess = g_utf8_strlen(name, -1) - TITLE_WIDTH;
  g_printerr(CLEAR_LINE "[%-*s] %2d%% %s", BAR_WIDTH, bar, percent,
             g_utf8_offset_to_pointer(name, MAX(excess, 0)));
}
