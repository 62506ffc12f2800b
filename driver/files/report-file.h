/* A file that a report is written to, piece by piece. */
#pragma once

#include "common/report/report.h"
#include "driver/files/staged-file.h"

#include <stdio.h>

typedef struct {
  TallyStagedFile *file; /* to commit once it has ended */
  FILE *stream;
} TallyReportFile;

/* CSV or JSON if the name asks for it, and otherwise TALLY_FORMAT_AUTO. */
TallyFormat tally_report_format_of(const char *name);

/* Whether the file begins as Tally's CSV or JSON does. */
gboolean tally_is_report(const char *path);

TallyReportFile *tally_report_file_new(const char *name, GError **error);
gboolean tally_report_file_add(TallyReportFile *report, const char *text, GError **error);
/* Adds the last of the text. */
gboolean tally_report_file_end(TallyReportFile *report, const char *text, GError **error);
void tally_report_file_free(TallyReportFile *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TallyReportFile, tally_report_file_free)
