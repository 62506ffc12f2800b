/* Blurs a picture by its depth, in two parts, and prints the report.
 *
 *     cc blur.c $(pkg-config --cflags --libs tally) */
#include <stdio.h>
#include <stdlib.h>
#include <tally.h>

enum { ROWS = 240, COLUMNS = 320 };

static uint8_t photo[ROWS][COLUMNS][3], depth[ROWS][COLUMNS], blurred[ROWS][COLUMNS][3];

static void check(TallyStatus status) {
  if (status != TALLY_OK) {
    fprintf(stderr, "%s\n", tally_error_message());
    exit(EXIT_FAILURE);
  }
}

static TallyArray rows_of_bytes(void *first, int rows, int bands) {
  return (TallyArray){.size = sizeof(TallyArray),
                      .data = first,
                      .type = TALLY_UINT8,
                      .rows = rows,
                      .columns = COLUMNS,
                      .bands = bands,
                      .row_stride = (int64_t)COLUMNS * bands,
                      .column_stride = bands,
                      .band_stride = 1};
}

/* Lamps on a ground that comes nearer towards the bottom. */
static void draw_scene(void) {
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < COLUMNS; x++) {
      photo[y][x][0] = photo[y][x][1] = x % 40 == 20 && y % 40 == 20 ? 255 : 20;
      depth[y][x] = (uint8_t)(255 * y / (ROWS - 1));
    }
}

int main(void) {
  draw_scene();
  const TallyArray image = rows_of_bytes(photo, ROWS, 3), map = rows_of_bytes(depth, ROWS, 1);
  const TallyNamedArray inputs[] = {{"image", &image}, {"depth", &map}};
  TallyContext *context;
  TallyPlan *plan;
  check(tally_context_open(&context));
  check(tally_plan_new(context, "lens-blur", "radius=12 blades=6", inputs, 2, NULL, &plan));

  TallyValue *report = NULL;
  for (int top = 0; top < ROWS; top += ROWS / 2) {
    const TallyRegion half = {0, top, COLUMNS, ROWS / 2};
    const TallyArray result = rows_of_bytes(blurred[top], ROWS / 2, 3);
    tally_free(report);
    check(tally_plan_run(plan, &half, &(TallyNamedArray){"image", &result}, 1, NULL, &report));
  }
  char *json = tally_value_json(&report->as.items[0]);
  puts(json ? json : "");

  tally_free(json);
  tally_free(report);
  tally_plan_free(plan);
  tally_context_close(context);
  return EXIT_SUCCESS;
}
