/* Prints digests.inc anew, from the reference's results. */
#include "cuda/backend.h"
#include "tests/golden/golden.h"
#include "tests/golden/inputs.h"

#include <stdio.h>

static gboolean print_row(TallyEngine *engine, const TestGolden *golden) {
  g_autoptr(TallyOptions) options =
      test_options_new(golden->filter, "%s device=cpu", golden->options);
  g_autoptr(TallySource) source = test_golden_input_new(golden->input);
  g_autoptr(TallyJob) job = tally_job_new(engine, options, source);
  job->overrides.reference = TRUE;
  tally_job_open_maps(job, test_golden_open_map, NULL, NULL);
  g_auto(TestOutcome) outcome = {0};
  test_outcome_run(&outcome, job);
  /* A warning means a poor case, and its wording would get into the report's digest. */
  if (outcome.error || job->warnings->len > 0) {
    g_printerr("%s %s %s: %s\n", golden->filter, golden->input, golden->options,
               outcome.error ? outcome.error->message : (char *)job->warnings->pdata[0]);
    return FALSE;
  }
  const TestDigests digests = test_digests_of(&outcome);
  printf("{\"%s\", \"%s\", \"%s\",\n {\"%s\", \"%s\"}},\n", golden->filter, golden->input,
         golden->options, digests.pixels, digests.report);
  return TRUE;
}

int main(void) {
  TallyEngine *engine = tally_engine_new(tally_cuda_new());
  gboolean ok = TRUE;
  printf("/* A filter, an input, options, and the digests of the pixels and of the report.\n"
         " * `make update-digests` fills those in; a new row starts with {\"\", \"\"}. */\n");
  for (const TestGolden *golden = test_goldens; golden->filter; golden++)
    ok &= print_row(engine, golden);
  tally_engine_free(engine);
  return !ok;
}
