/* Prints a JSON object on a line for each option of each filter, those of GIMP alone too. */
#include "common/filter.h"
#include "common/shared-params.h"

#include <stdio.h>

static void print_params(const char *filter, const TallyParam *const *params) {
  for (; *params; params++) {
    const TallyParam *param = *params;
    printf("{\"filter\": \"%s\", \"name\": \"%s\", \"gimp-only\": %s, \"choices\": [", filter,
           param->name, param->flags & TALLY_PARAM_GIMP_ONLY ? "true" : "false");
    for (int i = 0; param->choices && param->choices[i].name; i++)
      printf("%s\"%s\"", i ? ", " : "", param->choices[i].name);
    printf("]}\n");
  }
}

int main(void) {
  print_params("shared", tally_shared_params);
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++)
    print_params((*filter)->name, (*filter)->params);
  return 0;
}
