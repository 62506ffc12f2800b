/* Changes an input's first line by the parameter tables, since random bytes are seldom options. */
#include "common/base/text.h"
#include "common/filters.h"
#include "common/options/options.h"
#include "common/options/presets.h"

#include <math.h>
#include <stdint.h>

/* Only libFuzzer has this, and only it calls the mutator. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static int below(GRand *random, size_t end) {
  return g_rand_int_range(random, 0, (int)end);
}

static double any_number(GRand *random) {
  static const double awkward[] = {0,   1,   0.5,   1e-9, 1e-40, 1e-310, 90,
                                   255, 500, 65536, 1e9,  1e38,  1e308};
  const double size = below(random, 3) == 0    ? awkward[below(random, G_N_ELEMENTS(awkward))]
                      : g_rand_boolean(random) ? below(random, 40)
                                               : g_rand_double_range(random, 0, 10);
  return below(random, 4) == 0 ? -size : size;
}

static gboolean renumber(const GMatchInfo *match, GString *text, void *random) {
  g_autofree char *old = g_match_info_fetch(match, 0);
  g_string_append(text, g_rand_boolean(random) ? old : tally_number_text(any_number(random)).text);
  return FALSE;
}

static char *any_value(GRand *random, const TallyParam *param) {
  if (param->type == TALLY_PARAM_MAP || param->type == TALLY_PARAM_OUTPUT)
    return g_strnfill(1, (char)('a' + below(random, 8)));
  if (param->choices && (!param->examples || g_rand_boolean(random))) {
    g_autofree char *all = tally_param_join_choices(param, ",");
    g_auto(GStrv) names = g_strsplit(all, ",", -1);
    return g_strdup(names[below(random, g_strv_length(names))]);
  }
  if (param->maximum > param->minimum && g_rand_boolean(random)) {
    const double share =
                     g_rand_boolean(random) ? below(random, 3) == 0 : pow(g_rand_double(random), 4),
                 value = param->minimum + share * (param->maximum - param->minimum);
    return g_strdup(tally_number_text(param->type == TALLY_PARAM_REAL ? value : round(value)).text);
  }
  g_auto(GStrv) examples =
      g_strsplit(param->examples ? param->examples : "on|1,2,9,9|#80a0c0", "|", -1);
  g_autoptr(GRegex) number = g_regex_new("-?[0-9.]+", 0, 0, NULL);
  return g_regex_replace_eval(number, examples[below(random, g_strv_length(examples))], -1, 0, 0,
                              renumber, random, NULL);
}

static char *change_line(GRand *random, const char *line) {
  g_auto(GStrv) parts = g_strsplit(line, " ", 2);
  const TallyFilter *filter = parts[0] ? tally_filter_find(parts[0], NULL) : NULL;
  if (!filter || below(random, 50) == 0)
    return g_strdup(tally_filters[below(random, g_strv_length((char **)tally_filters))]->name);
  g_autoptr(TallyOptions) options = tally_options_new(filter, TALLY_IN_DRIVER);
  tally_options_parse(options, parts[1] ? parts[1] : "", NULL);
  const TallyParam *param = filter->params[below(random, g_strv_length((char **)filter->params))];
  g_autofree char *value = any_value(random, param);
  if (tally_options_find(options, param->name, NULL) == param &&
      (below(random, 6) == 0 || !tally_options_set(options, param, value, NULL)))
    tally_options_reset(options, param);
  g_autofree char *string = tally_options_to_string(options);
  return g_strjoin(" ", filter->name, string, NULL);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  enum { HEADER_BYTES = 16 };
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  const uint8_t *line_end = memchr(data, '\n', size);
  const size_t first = line_end ? (size_t)(line_end + 1 - data) : 0;
  const int choice = below(random, 20);
  if (choice == 0 || first == 0 || first == size)
    return LLVMFuzzerMutate(data, size, room);
  if (choice < 4)
    return first + LLVMFuzzerMutate(data + first, size - first, room - first);
  if (choice < 9) {
    data[first + below(random, MIN(size - first, HEADER_BYTES))] = (uint8_t)g_rand_int(random);
    return size;
  }
  g_autofree char *line = g_strndup((const char *)data, first - 1);
  g_autofree char *changed = change_line(random, line);
  g_autoptr(GString) input = g_string_append_len(g_string_new(changed), (const char *)line_end,
                                                 (gssize)(size - first + 1));
  memcpy(data, input->str, MIN(input->len, room));
  return MIN(input->len, room);
}
