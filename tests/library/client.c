/* Usage: client FILTER OPTIONS. Prints the report on a fixed picture, or the error.
 *
 * build-aux/check-cross builds it against an installed library. It leaves its context open, as
 * hosts do, so that it exits while the library's threads are alive. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <tally.h>

enum { SIDE = 1024 };

static void check(TallyStatus status) {
  if (status != TALLY_OK) {
    puts(tally_error_message());
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  if (argc != 3)
    return EXIT_FAILURE;
  (void)setlocale(LC_ALL, "");
  static uint8_t pixels[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++)
    pixels[i] = (uint8_t)(i * (i % 251) / 7);
  const TallyArray image = {.size = sizeof image,
                            .data = pixels,
                            .type = TALLY_UINT8,
                            .rows = SIDE,
                            .columns = SIDE,
                            .bands = 1,
                            .row_stride = SIDE,
                            .column_stride = 1,
                            .band_stride = 1};
  TallyContext *context;
  TallyPlan *plan;
  TallyValue *report;
  check(tally_context_open(&context));
  check(tally_plan_new(context, argv[1], argv[2], &(TallyNamedArray){"image", &image}, 1, NULL,
                       &plan));
  check(tally_plan_run(plan, NULL, NULL, 0, NULL, &report));
  puts(tally_value_json(&report->as.items[0]));
  return EXIT_SUCCESS;
}
