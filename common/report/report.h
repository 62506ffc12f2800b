/* Turns the records of one or many inputs into a table, CSV or JSON lines. */
#pragma once

#include "common/report/record.h"

/* In the order of the `format` parameter's choices. */
typedef enum {
  TALLY_FORMAT_AUTO,
  TALLY_FORMAT_TABLE,
  TALLY_FORMAT_CSV,
  TALLY_FORMAT_JSON
} TallyFormat;

typedef struct TallyReport TallyReport;

/* TALLY_FORMAT_AUTO writes JSON. */
TallyReport *tally_report_new(TallyFormat format);
void tally_report_free(TallyReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyReport, tally_report_free)

/* Adds a page's records. Fails, adding none, if they need columns that a CSV's header lacks. */
gboolean tally_report_add(TallyReport *report, const char *file, int page, const GPtrArray *records,
                          GError **error);
void tally_report_add_failure(TallyReport *report, const char *file, int page, const char *message);

/* The text that is ready. A CSV waits for its first measurements, which decide the header, or for
 * `last`. */
char *tally_report_take(TallyReport *report, gboolean last);

/* Whether this is the first line of a report in CSV or JSON. */
gboolean tally_begins_report(const char *line);

/* A name and a value to a line, since features rarely fit across a terminal. */
void tally_append_table(GString *out, const TallyRecord *record);
