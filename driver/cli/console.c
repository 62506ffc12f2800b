#include "driver/cli/console.h"

#include "common/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

enum { BAR_WIDTH = 30, TITLE_WIDTH = 36 };

static int shown_percent = -1;

gboolean tally_write_text(FILE *stream, const char *text) {
  if (!isatty(fileno(stream)))
    return fputs(text, stream) >= 0;
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *shown = tally_printable_text(*line);
    if (fprintf(stream, "%s%s", shown, line[1] ? "\n" : "") < 0)
      return FALSE;
  }
  return TRUE;
}

static void print_out(const char *text) {
  tally_write_text(stdout, text);
}

static void print_error(const char *text) {
  (void)fputs(text, stderr);
}

/* Or the next file to be opened would take a closed stream's place, and its text. Each is opened
 * the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0)
      (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void tally_console_init(void) {
  occupy_closed_streams();
  g_set_print_handler(print_out);
  g_set_printerr_handler(print_error);
}

void tally_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = tally_printable_text(message);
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
  g_autofree char *name = tally_printable_text(title);
  g_autofree char *bar = g_strnfill(percent * BAR_WIDTH / 100, '#');
  const gint64 excess = g_utf8_strlen(name, -1) - TITLE_WIDTH;
  g_printerr(CLEAR_LINE "[%-*s] %2d%% %s", BAR_WIDTH, bar, percent,
             g_utf8_offset_to_pointer(name, MAX(excess, 0)));
}
