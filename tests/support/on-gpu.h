/* Runs a job with its inputs and outputs in a GPU's memory. */
#pragma once

#include "tests/support/outcome.h"

/* The job has its maps, on the host. With `strided`, every array is planar and upside down. */
void test_outcome_run_on_gpu(TestOutcome *outcome, TallyJob *job, gboolean strided);
