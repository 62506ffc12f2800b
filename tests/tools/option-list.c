/* Prints a JSON object on a line for each option of each filter, those of GIMP alone too. */
#include "common/filters.h"
#include "common/options/shared-params.h"

#include <stdio.h>

static const char *host_of(const TallyParam *param) {
  if (param->flags & TALLY_PARAM_GIMP_ONLY)
    return "gimp";
  return param->flags & TALLY_PARAM_DRIVER_ONLY ? "driver" : "both";
}

static void print_params(const char *filter, const TallyParam *const *params) {
  for (; *params; params++) {
    const TallyParam *param = *params;
    printf("{\"filter\": \"%s\", \"name\": \"%s\", \"host\": \"%s\", \"default\": \"%s\", "
           "\"limits\": [%.10g, %.10g], \"choices\": [",
           filter, param->name, host_of(param), param->initial ? param->initial : "",
           param->minimum, param->maximum);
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
