/* Runs a job in memory, and keeps everything that it gives. */
#pragma once

#include "common/engine/job.h"
#include "common/image/memory-image.h"

typedef struct {
  GPtrArray *rasters; /* of TallyRaster, as they were opened */
  guint opened;
  char *report; /* JSON, or NULL after a failure */
  GError *error;
  int notices;
  double progress;
  /* May give the job another sink in a raster's place. */
  TallySink *(*divert)(void *context, const TallyOutputInfo *info, TallySink *raster);
  void *divert_context;
} TestOutcome;

/* Options for the driver from a string that must be valid. */
TallyOptions *test_options_new(const char *filter, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A quick job of any filter. The picture is also the depth map of a filter that takes one. */
TallyOptions *test_quick_options_new(const TallyFilter *filter, const char *further);
TallyJob *test_quick_job_new(TallyEngine *engine, const TallyOptions *options, TallySource *source);

/* An outcome starts zeroed. Running again reuses its rasters, so that a benchmark times no page
 * faults. */
void test_outcome_run(TestOutcome *outcome, TallyJob *job);
void test_outcome_clear(TestOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestOutcome, test_outcome_clear)

/* NULL if the bytes, reports and errors are the same; else the first difference. */
char *test_outcome_compare(const TestOutcome *expected, const TestOutcome *actual);

/* "gpu", "emulated-gpu", or NULL with the reason in `why`. */
const char *test_gpu_kind(char **why);
