/* Prints docs/reference/options.md from the parameter tables. */
#include "common/filters.h"
#include "common/options/shared-params.h"
#include "common/options/stock-presets.h"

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

static void print_presets(const TallyFilter *filter) {
  printf("\n| Preset | Options |\n|---|---|\n");
  for (size_t i = 0; i < G_N_ELEMENTS(stock_presets); i++)
    if (g_str_equal(stock_presets[i].filter, filter->name))
      printf("| `%s` | `%s` |\n", stock_presets[i].name, stock_presets[i].options);
}

int main(void) {
  printf("# Options\n\n<!-- Made from the parameter tables by `make update-docs`. -->\n\n"
         "An option is `--name VALUE` to `tally`, `name=VALUE` in a script's options string, and\n"
         "`#:name VALUE` in GIMP 3.\n\n## Every filter\n\n");
  print_table(tally_shared_params);
  for (const TallyFilter *const *filter = tally_filters; *filter; filter++) {
    printf("\n## %s\n\n%s.\n\n", (*filter)->name, (*filter)->help);
    print_table((*filter)->params);
    print_presets(*filter);
  }
  return 0;
}
