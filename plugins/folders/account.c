#include "plugins/folders/account.h"

#include "common/base/i18n.h"
#include "common/options/shared-params.h"
#include "common/report/report.h"
#include "plugins/folders/folder.h"
#include "plugins/folders/new-file.h"
#include "plugins/gimp/gimp.h"

struct TallyAccount {
  TallyNewFile *file; /* or NULL */
  TallyReport *report;
  GPtrArray *pages; /* the records of each */
  GString *declined;
};

TallyAccount *tally_account_new(const TallyOptions *options, const char *folder, GError **error) {
  static const char *const names[] = {[TALLY_FORMAT_TABLE] = "report.txt",
                                      [TALLY_FORMAT_CSV] = "report.csv",
                                      [TALLY_FORMAT_JSON] = "report.jsonl"};
  const TallyFormat format = (TallyFormat)tally_options_int(options, &tally_param_format);
  TallyNewFile *file = NULL;
  if (names[format] && tally_options_filter(options)->result == TALLY_OUTPUT_TRANSFORM) {
    g_autofree char *path = g_build_filename(folder, names[format], NULL);
    if (!(file = tally_new_file(path, error)))
      return NULL;
  }
  const TallyAccount account = {file, tally_report_new(format),
                                g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                                g_string_new(NULL)};
  return g_memdup2(&account, sizeof account);
}

void tally_account_free(TallyAccount *account) {
  g_clear_pointer(&account->file, tally_new_file_free);
  tally_report_free(account->report);
  g_ptr_array_unref(account->pages);
  g_string_free(account->declined, TRUE);
  g_free(account);
}

void tally_account_add_page(TallyAccount *account, GPtrArray *records) {
  g_ptr_array_add(account->pages, records);
}

/* A page that is level already has no warning. The last one is why nothing moved. */
static void note_if_declined(TallyAccount *account, const char *name, guint page) {
  const TallyRecord *record = ((GPtrArray *)account->pages->pdata[page])->pdata[0];
  GVariant *warnings = tally_record_get(record, "warnings", TALLY_IN_JSON);
  if (!record->unchanged || !warnings || g_variant_n_children(warnings) == 0)
    return;
  const char *why;
  g_variant_get_child(warnings, g_variant_n_children(warnings) - 1, "&s", &why);
  g_autofree char *remark =
      account->pages->len > 1 ? g_strdup_printf(_("Page %u: %s"), page + 1, why) : g_strdup(why);
  tally_append_remark(account->declined, name, remark);
}

void tally_account_end_file(TallyAccount *account, const char *name, const GError *failure) {
  if (failure)
    tally_report_add_failure(account->report, name, 1, failure->message);
  for (guint i = 0; !failure && i < account->pages->len; i++) {
    g_autoptr(GError) error = NULL;
    if (!tally_report_add(account->report, name, (int)i + 1, account->pages->pdata[i], &error))
      tally_report_add_failure(account->report, name, (int)i + 1, error->message);
    note_if_declined(account, name, i);
  }
  g_ptr_array_set_size(account->pages, 0);
}

gboolean tally_account_publish(TallyAccount *account, GError **error) {
  if (account->declined->len > 0)
    gimp_message(g_string_prepend(account->declined, _("These were not straightened:"))->str);
  g_autofree char *text = tally_report_take(account->report, TRUE);
  return !account->file || (g_file_set_contents(account->file->draft, text, -1, error) &&
                            tally_new_file_publish(account->file, error));
}
