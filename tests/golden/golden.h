/* Checked-in digests of results, which tie every backend, system and release to the same bytes. */
#pragma once

#include "tests/support/outcome.h"

enum { TEST_DIGEST_LENGTH = 16 };

/* The first digits of SHA-256 sums. A new report field leaves the digest of the pixels alone. */
typedef struct {
  char pixels[TEST_DIGEST_LENGTH + 1], report[TEST_DIGEST_LENGTH + 1];
} TestDigests;

/* The input, and the maps among the options, are named as in inputs.c. */
typedef struct {
  const char *filter, *input, *options;
  TestDigests digests;
} TestGolden;

/* Ends with a NULL filter. */
extern const TestGolden test_goldens[];

/* A TallyMapOpener. */
TallySource *test_golden_open_map(void *unused, const TallyParam *param, const char *name,
                                  GError **error);

/* Of a job that succeeded. */
TestDigests test_digests_of(const TestOutcome *outcome);

/* NULL if the outcome has the golden digests; else what differs. */
char *test_golden_compare(const TestGolden *golden, const TestOutcome *outcome);
