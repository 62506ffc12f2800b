#include "driver/cli/devices.h"

#include "common/base/i18n.h"
#include "common/options/shared-params.h"
#include "common/report/json.h"
#include "common/report/report.h"
#include "cuda/devices.h"
#include "driver/cli/console.h"

static const char *text_of(const TallyRecord *device, const char *field) {
  return g_variant_get_string(tally_record_get(device, field, TALLY_IN_JSON), NULL);
}

static void print_device(TallyFormat format, const TallyRecord *device) {
  if (format == TALLY_FORMAT_JSON) {
    g_autoptr(GString) line = g_string_new(NULL);
    tally_json_append_record(line, device);
    g_print("%s\n", line->str);
  } else {
    g_print("%-8s%s\n", text_of(device, "device"), text_of(device, "description"));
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
  g_autoptr(GPtrArray) devices = tally_device_records();
  for (guint i = 0; i < devices->len; i++)
    print_device((TallyFormat)format, devices->pdata[i]);
  return 0;
}
