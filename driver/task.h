/* One input file, from opening it to its output being in place. */
#pragma once

#include "common/engine/job.h"
#include "driver/cli/command.h"

typedef struct {
  int number;          /* from 1 */
  GError *error;       /* or else: */
  GPtrArray *records;  /* of TallyRecord */
  GPtrArray *messages; /* warnings and timings, to print */
  char *automatic_range;
} TallyPageResult;

typedef struct {
  const TallyCommand *command;
  TallyEngine *engine;
  const char *input;
  int concurrency; /* how many files may be worked on at once, this one among them */
  void (*progress)(void *context, double fraction); /* may be NULL */
  void *context;
} TallyFileTask;

/* Returns a TallyPageResult for each page. If an output fails, only the failure is left. */
GPtrArray *tally_file_task_run(const TallyFileTask *task);
