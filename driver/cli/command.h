/* The command line of `tally FILTER …`. */
#pragma once

#include "common/options/options.h"
#include "driver/files/compression.h"

typedef struct {
  TallyOptions *options;
  GPtrArray *inputs;
  char *output; /* a pattern in a batch; NULL to only measure */
  char *report; /* NULL for standard output */
  char *list;   /* the file that the inputs' names came from, or NULL */
  gboolean
      output_may_be_a_slip; /* a second name, where none is needed: perhaps meant as an input */
  gboolean batch, skip_existing, quiet, verbose;
  int quality; /* 0 unless one was asked for */
  TallyCompression compression;
  double dpi;
} TallyCommand;

void tally_command_clear(TallyCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TallyCommand, tally_command_clear)
