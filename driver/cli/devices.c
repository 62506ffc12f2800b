#include "driver/cli/devices.h"

#include "common/base/i18n.h"
#include "common/base/system.h"
#include "common/engine/cpu.h"
#include "common/options/shared-params.h"
#include "common/report/json.h"
#include "common/report/report.h"
#include "cuda/backend.h"
#include "driver/cli/console.h"

static void print_device(TallyFormat format, const char *device, gboolean usable,
                         const char *description) {
  if (format == TALLY_FORMAT_JSON) {
    g_autoptr(TallyRecord) record = tally_record_new();
    g_autoptr(GString) line = g_string_new(NULL);
    tally_record_add(record, "device", g_variant_new_string(device), TALLY_IN_JSON);
    tally_record_add(record, "usable", g_variant_new_boolean(usable), TALLY_IN_JSON);
    tally_record_add(record, "description", g_variant_new_string(description), TALLY_IN_JSON);
    tally_json_append_record(line, record);
    g_print("%s\n", line->str);
  } else {
    g_print("%-8s%s\n", device, description);
  }
}

static void print_gpus(TallyFormat format) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) gpus = tally_cuda_list(&error);
  const char *note = tally_cuda_has_kernels()
                         ? ""
                         : _("; this Tally was built without nvcc, so it has no CUDA kernels");
  if (!gpus) {
    g_autofree char *why = g_strconcat(error->message, note, NULL);
    print_device(format, "cuda", FALSE, why);
  }
  for (guint i = 0; gpus && i < gpus->len; i++) {
    const TallyGpuInfo *gpu = &g_array_index(gpus, TallyGpuInfo, i);
    g_autofree char *device = g_strdup_printf("cuda:%u", i);
    g_autofree char *description =
        g_strdup_printf(_("%s, compute capability %d.%d, %d multiprocessors, %zu MB%s"), gpu->name,
                        gpu->major, gpu->minor, gpu->multiprocessors, gpu->memory >> 20, note);
    print_device(format, device, !*note, description);
  }
}

int tally_list_devices(char **arguments) {
  g_autofree char *format_name = NULL;
  const GOptionEntry entries[] = {
      {"format", 0, 0, G_OPTION_ARG_STRING, &format_name, "table, json", "NAME"},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = g_option_context_new("devices");
  g_auto(GStrv) unread = g_strdupv(arguments);
  g_autoptr(GError) error = NULL;
  g_option_context_add_main_entries(context, entries, NULL);
  const gboolean parsed = g_option_context_parse_strv(context, &unread, &error);
  const int format =
      tally_param_find_choice(&tally_param_format, format_name ? format_name : "table");
  if (!parsed || unread[1] || format < 0 || format == TALLY_FORMAT_CSV) {
    tally_say("%s", error ? error->message : _("Usage: tally devices [--format table|json]"));
    return TALLY_EXIT_WRONG_CALL;
  }
  g_autofree char *cpu = g_strdup_printf(_("%d threads, %s"), tally_processor_count(),
                                         tally_instruction_set_names[tally_instruction_set()]);
  print_device((TallyFormat)format, "cpu", TRUE, cpu);
  print_gpus((TallyFormat)format);
  return 0;
}
