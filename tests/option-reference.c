/* Prints docs/options.md from the parameter tables. */
#include "common/filter.h"
#include "common/shared-params.h"

#include <stdio.h>

static void print_table(const TallyParam *const *params) {
  printf("| Option | Meaning |\n|---|---|\n");
  for (; *params; params++) {
    g_autofree char *description = tally_param_describe(*params);
    const TallyParamFlags flags = (*params)->flags;
    printf("| `%s` | %s%s |\n", (*params)->name, description,
           flags & TALLY_PARAM_GIMP_ONLY     ? " In GIMP only."
           : flags & TALLY_PARAM_DRIVER_ONLY ? " In `tally` only."
                                             : "");
  }
}

int main(void) {
  printf("# Options\n\n<!-- Made from the parameter tables by `make update-docs`. -->\n\n"
         "An option is `--name VALUE` to `tally`, `name=VALUE` in a script's options string, and\n"
         "`#:name VALUE` in GIMP 3.\n\n## Every filter\n\n");
  print_table(tally_shared_params);
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++) {
    printf("\n## %s\n\n%s.\n\n", (*filter)->name, (*filter)->help);
    print_table((*filter)->params);
  }
  return 0;
}
